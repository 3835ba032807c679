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

  <!--
    Pekko is Akka 2.6 under other names, so this module has no source. It compiles that of providers/akka, tests included,
    with the names replaced.
  -->
  <artifactId>belfry-provider-pekko</artifactId>
  <name>Belfry :: Pekko provider</name>
  <description>Carries frames between members over Apache Pekko's cluster</description>

  <properties>
    <forkCount>2</forkCount>
    <pekko.version>1.7.0</pekko.version>
    <slf4j.version>2.0.17</slf4j.version>
    <renamed>${project.build.directory}/generated-sources/pekko</renamed>
    <!-- The profile long runs the other tests too. -->
    <pekko.tests>**/PekkoContractTest.java</pekko.tests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.belfry</groupId>
      <artifactId>belfry-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-cluster_2.13</artifactId>
      <version>${pekko.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.pekko</groupId>
      <artifactId>pekko-slf4j_2.13</artifactId>
      <version>${pekko.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
    </dependency>
    <dependency>
      <groupId>io.belfry</groupId>
      <artifactId>belfry-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${renamed}/main/java</sourceDirectory>
    <testSourceDirectory>${renamed}/test/java</testSourceDirectory>
    <resources>
      <resource>
        <directory>${renamed}/main/resources</directory>
      </resource>
    </resources>
    <testResources>
      <testResource>
        <directory>${renamed}/test/resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <phase>generate-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <delete dir="${renamed}"/>
                <copy todir="${renamed}" encoding="UTF-8" preservelastmodified="true" includeEmptyDirs="false">
                  <fileset dir="${project.basedir}/../akka/src"/>
                  <filtermapper>
                    <replacestring from="akka" to="pekko"/>
                    <replacestring from="Akka" to="Pekko"/>
                  </filtermapper>
                  <filterchain>
                    <tokenfilter>
                      <!-- The name of a class. Settings start with pekko alone. -->
                      <replaceregex pattern="(?&lt;![.\w])akka\.(?=([a-z0-9]+\.)+[A-Z])" replace="org.apache.pekko." flags="g"/>
                      <replacestring from="akka" to="pekko"/>
                      <replacestring from="Akka" to="Pekko"/>
                    </tokenfilter>
                  </filterchain>
                </copy>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <includes>
            <include>${pekko.tests}</include>
          </includes>
        </configuration>
      </plugin>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>long</id>
      <properties>
        <pekko.tests>**/*Test.java</pekko.tests>
      </properties>
    </profile>
  </profiles>
</project>
