<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.belfry</groupId>
    <artifactId>belfry-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>belfry-mdsal-features</artifactId>
  <packaging>feature</packaging>
  <name>Belfry :: MD-SAL :: Feature</name>
  <description>The bridge's Karaf feature, and a KAR that holds nothing else</description>

  <dependencies>
    <dependency>
      <groupId>io.belfry</groupId>
      <artifactId>belfry-mdsal</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.belfry</groupId>
      <artifactId>belfry-odl</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.belfry</groupId>
      <artifactId>belfry-aaa</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.apache.karaf.tooling</groupId>
        <artifactId>karaf-maven-plugin</artifactId>
        <configuration>
          <enableGeneration>false</enableGeneration>
        </configuration>
        <executions>
          <execution>
            <id>kar</id>
            <goals>
              <goal>kar</goal>
            </goals>
            <configuration>
              <finalName>belfry-mdsal-${project.version}</finalName>
              <archive>
                <manifestEntries>
                  <Karaf-Feature-Start>false</Karaf-Feature-Start>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
