<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.nexq</groupId>
    <artifactId>nexq</artifactId>
    <version>2.0.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>nexq-system-tests</artifactId>
  <description>Tests and benchmarks that run real processes.</description>

  <dependencies>
    <dependency>
      <groupId>org.nexq</groupId>
      <artifactId>nexq-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.nexq</groupId>
      <artifactId>nexq-plugin-matchmaking</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.nexq</groupId>
      <artifactId>nexq-plugin-datastore</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.nexq</groupId>
      <artifactId>nexq-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.nexq</groupId>
      <artifactId>nexq-test-support</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- scripts/test sets this. Long runs and benchmarks keep the optimising compiler. -->
    <quick.flags/>
    <!-- scripts/long starts the tests with this tag. -->
    <excludedGroups>long</excludedGroups>
  </properties>

  <build>
    <plugins>
      <!-- These tests start the packaged distribution, so they belong to `mvn verify`, not to `mvn test`. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skipTests>true</skipTests>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <argLine>${chronicle.flags} ${newer-java.flags} -XX:+UseSerialGC ${quick.flags} -Dnexq.test.fork=${surefire.forkNumber}</argLine>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <includes>
            <include>**/*Test.java</include>
          </includes>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
