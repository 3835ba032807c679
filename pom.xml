<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.belfry</groupId>
  <artifactId>belfry-parent</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>

  <name>Belfry</name>
  <description>The clustered notification broker for Apache Karaf</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>api-bundle</module>
    <module>model-bundle</module>
    <module>dispatcher-bundle</module>
    <module>impl-bundle</module>
    <module>testkit</module>
    <module>providers/akka</module>
    <module>providers/amqp</module>
    <module>operations/shell</module>
    <module>benchmarks</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>

    <!-- 2.6 is Akka's last line under Apache-2.0. -->
    <akka.version>2.6.21</akka.version>
    <amqp-client.version>5.38.0</amqp-client.version>
    <jackson.version>2.23.0</jackson.version>
    <jctools.version>4.0.7</jctools.version>
    <karaf.version>4.4.10</karaf.version>
    <pcollections.version>5.0.0</pcollections.version>
    <qpid.version>9.2.1</qpid.version>
    <re2j.version>1.8</re2j.version>
    <slf4j.version>1.7.36</slf4j.version>

    <errorprone.options>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-(test-)?sources/.*</errorprone.options>
    <nullaway.options>-Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=io.belfry -XepOpt:NullAway:ExcludedFieldAnnotations=org.osgi.service.component.annotations.Reference,org.apache.karaf.shell.api.action.lifecycle.Reference</nullaway.options>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>belfry-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>belfry-model</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>belfry-dispatcher</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>belfry-impl</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>belfry-provider-akka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>belfry-provider-amqp</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>belfry-shell</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.belfry</groupId>
        <artifactId>belfry-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>

      <dependency>
        <groupId>org.jctools</groupId>
        <artifactId>jctools-core</artifactId>
        <version>${jctools.version}</version>
      </dependency>
      <dependency>
        <groupId>org.pcollections</groupId>
        <artifactId>pcollections</artifactId>
        <version>${pcollections.version}</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>${slf4j.version}</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-simple</artifactId>
        <version>${slf4j.version}</version>
      </dependency>

      <dependency>
        <groupId>org.osgi</groupId>
        <artifactId>osgi.core</artifactId>
        <version>8.0.0</version>
        <scope>provided</scope>
      </dependency>
      <dependency>
        <groupId>org.osgi</groupId>
        <artifactId>org.osgi.service.component.annotations</artifactId>
        <version>1.5.1</version>
        <scope>provided</scope>
      </dependency>
      <dependency>
        <groupId>org.osgi</groupId>
        <artifactId>org.osgi.service.metatype.annotations</artifactId>
        <version>1.4.1</version>
        <scope>provided</scope>
      </dependency>

      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>6.1.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>org.awaitility</groupId>
        <artifactId>awaitility</artifactId>
        <version>4.4.0</version>
        <scope>test</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.annotation</artifactId>
      <version>8.1.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-failsafe-plugin</artifactId>
          <version>3.6.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.16.0</version>
          <configuration>
            <showWarnings>true</showWarnings>
            <compilerArgs>
              <arg>-Xlint:all,-processing,-classfile,-path,-serial,-try</arg>
              <arg>-XDcompilePolicy=simple</arg>
              <arg>--should-stop=ifError=FLOW</arg>
            </compilerArgs>
            <annotationProcessorPaths>
              <path>
                <groupId>com.google.errorprone</groupId>
                <artifactId>error_prone_core</artifactId>
                <version>2.42.0</version>
              </path>
              <path>
                <groupId>com.uber.nullaway</groupId>
                <artifactId>nullaway</artifactId>
                <version>0.14.4</version>
              </path>
            </annotationProcessorPaths>
          </configuration>
          <executions>
            <execution>
              <id>default-compile</id>
              <configuration>
                <compilerArgs combine.children="append">
                  <arg>${errorprone.options} ${nullaway.options}</arg>
                </compilerArgs>
              </configuration>
            </execution>
            <execution>
              <id>default-testCompile</id>
              <configuration>
                <compilerArgs combine.children="append">
                  <arg>${errorprone.options} -Xep:NullAway:OFF</arg>
                </compilerArgs>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <groupId>biz.aQute.bnd</groupId>
          <artifactId>bnd-maven-plugin</artifactId>
          <version>7.4.0</version>
          <extensions>true</extensions>
          <configuration>
            <!-- A module's bnd.bnd adds to these. -->
            <bnd><![CDATA[
              Import-Package: !org.jspecify.*, *
              -noextraheaders: true
              -noimportjava: true
              -includeresource.legal: META-INF/LICENSE=${maven.multiModuleProjectDirectory}/LICENSE, META-INF/NOTICE=${maven.multiModuleProjectDirectory}/NOTICE
            ]]></bnd>
          </configuration>
          <executions>
            <execution>
              <id>jar</id>
              <goals>
                <goal>jar</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat>
              <version>2.103.0</version>
            </palantirJavaFormat>
          </java>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
