<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Outside the reactor, since it downloads a base image. -->
  <groupId>io.belfry</groupId>
  <artifactId>belfry-image</artifactId>
  <version>0.2.0</version>
  <name>Belfry :: Container image</name>
  <description>The distribution on a Java runtime, built without a container engine</description>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <base.image>eclipse-temurin:21-jre</base.image>
  </properties>

  <build>
    <defaultGoal>resources:resources jib:buildTar</defaultGoal>
    <!-- Jib insists on a folder of classes. -->
    <resources>
      <resource>
        <directory>../..</directory>
        <includes>
          <include>NOTICE</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <from>
            <image>${base.image}</image>
          </from>
          <to>
            <image>belfry:${project.version}</image>
          </to>
          <outputPaths>
            <tar>${project.build.directory}/belfry-image-${project.version}.tar</tar>
          </outputPaths>
          <container>
            <entrypoint>/usr/local/bin/belfry</entrypoint>
            <user>10001:0</user>
            <ports>
              <port>2550</port>
              <port>2552</port>
              <port>8443</port>
            </ports>
            <volumes>
              <volume>/var/lib/belfry</volume>
            </volumes>
          </container>
          <extraDirectories>
            <paths>
              <path>
                <from>../../karaf-distribution/target/assembly</from>
                <into>/opt/belfry</into>
                <excludes>data/**,belfry-data/**</excludes>
              </path>
              <path>src/main/jib</path>
            </paths>
            <permissions>
              <permission>
                <file>/opt/belfry/bin/*</file>
                <mode>755</mode>
              </permission>
              <permission>
                <file>/usr/local/bin/belfry</file>
                <mode>755</mode>
              </permission>
              <permission>
                <file>/var/lib/belfry</file>
                <mode>770</mode>
              </permission>
            </permissions>
          </extraDirectories>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
