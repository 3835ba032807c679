<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.belfry</groupId>
    <artifactId>belfry-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <!-- Stands in the bridge's place on an older JDK, so that the build's summary says what is missing. -->
  <artifactId>belfry-mdsal-left-out</artifactId>
  <packaging>pom</packaging>
  <name>Belfry :: MD-SAL is left out: it needs JDK 21</name>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>
</project>
