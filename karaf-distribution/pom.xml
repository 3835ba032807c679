<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.belfry</groupId>
    <artifactId>belfry-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>belfry-karaf</artifactId>
  <packaging>karaf-assembly</packaging>
  <name>Belfry :: Karaf distribution</name>
  <description>Apache Karaf with the clustered broker, ready to run</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.karaf.features</groupId>
      <artifactId>framework</artifactId>
      <version>${karaf.version}</version>
      <type>kar</type>
    </dependency>
    <!-- In any scope but compile, a startup feature from it is silently left out. -->
    <dependency>
      <groupId>org.apache.karaf.features</groupId>
      <artifactId>standard</artifactId>
      <version>${karaf.version}</version>
      <type>xml</type>
      <classifier>features</classifier>
    </dependency>
    <dependency>
      <groupId>io.belfry</groupId>
      <artifactId>belfry-features</artifactId>
      <version>${project.version}</version>
      <type>xml</type>
      <classifier>features</classifier>
      <scope>runtime</scope>
    </dependency>
    <!-- The assembly ships whatever is provided. -->
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotation</artifactId>
      <version>${errorprone.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>..</directory>
        <includes>
          <include>LICENSE</include>
          <include>NOTICE</include>
          <include>THIRD-PARTY.md</include>
          <include>licenses/*</include>
        </includes>
      </resource>
      <resource>
        <directory>../operations/monitor/web/src/main/resources/io/belfry/monitor/web/page</directory>
        <includes>
          <include>belfry-alerts.yml</include>
        </includes>
        <targetPath>prometheus</targetPath>
      </resource>
      <resource>
        <directory>src/main/systemd</directory>
        <targetPath>systemd</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.apache.karaf.tooling</groupId>
        <artifactId>karaf-maven-plugin</artifactId>
        <configuration>
          <javase>17</javase>
          <archiveZip>false</archiveZip>
          <!-- Coming later, it makes Karaf refresh its logging while it boots, and a feature with a config file then fails. -->
          <startupFeatures>
            <feature>eventadmin</feature>
          </startupFeatures>
          <bootFeatures>
            <feature>bundle</feature>
            <feature>config</feature>
            <feature>deployer</feature>
            <feature>diagnostic</feature>
            <feature>feature</feature>
            <feature>jaas</feature>
            <feature>kar</feature>
            <feature>log</feature>
            <feature>package</feature>
            <feature>scr</feature>
            <feature>service</feature>
            <feature>shell</feature>
            <feature>ssh</feature>
            <feature>system</feature>
            <feature>wrap</feature>
            <feature>belfry-akka</feature>
            <feature>belfry-data</feature>
            <feature>belfry-queue</feature>
          </bootFeatures>
          <installedFeatures>
            <feature>management</feature>
            <feature>belfry-pekko</feature>
            <feature>belfry-hazelcast</feature>
            <feature>belfry-amqp</feature>
            <feature>belfry-http</feature>
            <feature>belfry-monitor</feature>
            <feature>belfry-push-http</feature>
            <feature>belfry-push-amqp</feature>
            <feature>belfry-push-kafka</feature>
            <feature>belfry-examples</feature>
          </installedFeatures>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The folder target/assembly alone. -->
    <profile>
      <id>lean</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.apache.karaf.tooling</groupId>
            <artifactId>karaf-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>default-archive</id>
                <phase>none</phase>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
