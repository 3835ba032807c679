<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Not a module of Belfry's build: its parent needs JDK 21 and Maven 3.9. bin/odl builds it. -->
  <parent>
    <groupId>org.opendaylight.odlparent</groupId>
    <artifactId>karaf4-parent</artifactId>
    <version>14.1.6</version>
    <relativePath/>
  </parent>

  <groupId>io.belfry</groupId>
  <artifactId>opendaylight</artifactId>
  <version>2025.09</version>
  <packaging>pom</packaging>
  <description>An OpenDaylight Vanadium controller with RESTCONF and NETCONF, and without Belfry</description>

  <properties>
    <karaf.archiveTarGz>false</karaf.archiveTarGz>
    <karaf.archiveZip>false</karaf.archiveZip>
    <netconf.version>10.0.2</netconf.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.opendaylight.netconf</groupId>
      <artifactId>odl-restconf</artifactId>
      <version>${netconf.version}</version>
      <classifier>features</classifier>
      <type>xml</type>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.opendaylight.netconf</groupId>
      <artifactId>odl-netconf-topology</artifactId>
      <version>${netconf.version}</version>
      <classifier>features</classifier>
      <type>xml</type>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.opendaylight.netconf</groupId>
      <artifactId>odl-netconf-clustered-topology</artifactId>
      <version>${netconf.version}</version>
      <classifier>features</classifier>
      <type>xml</type>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>devices</id>
            <phase>package</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.opendaylight.netconf</groupId>
                  <artifactId>netconf-testtool</artifactId>
                  <version>${netconf.version}</version>
                  <classifier>executable</classifier>
                  <outputDirectory>${project.build.directory}</outputDirectory>
                  <destFileName>netconf-testtool.jar</destFileName>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
