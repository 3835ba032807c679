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

  <artifactId>belfry-itests-faults</artifactId>
  <name>Belfry :: Tests :: Faults</name>
  <description>The tool behind bin/faults: real nodes under a seeded schedule of faults</description>

  <dependencies>
    <dependency>
      <groupId>io.belfry</groupId>
      <artifactId>belfry-cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.belfry</groupId>
      <artifactId>belfry-model</artifactId>
    </dependency>
    <dependency>
      <groupId>io.belfry</groupId>
      <artifactId>belfry-testkit</artifactId>
    </dependency>
    <!-- Planted faults are compiled at run time. -->
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>belfry-faults</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>io.belfry.faults.FaultsTool</mainClass>
              <addClasspath>true</addClasspath>
              <classpathPrefix>lib/</classpathPrefix>
            </manifest>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
