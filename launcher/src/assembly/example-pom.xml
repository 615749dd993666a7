<?xml version="1.0" encoding="UTF-8"?>
<!-- Builds against the installation around it. For a project of your own, with tests, run nexq new-plugin. -->
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.nexq</groupId>
  <artifactId>nexq-example-super-mario-maker</artifactId>
  <version>@project.version@</version>

  <properties>
    <nexq.home>${project.basedir}/../..</nexq.home>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.parameters>true</maven.compiler.parameters>
    <maven.test.skip>true</maven.test.skip>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.nexq</groupId>
      <artifactId>nexq-api</artifactId>
      <version>${project.version}</version>
      <scope>system</scope>
      <systemPath>${nexq.home}/lib/nexq-api-${project.version}.jar</systemPath>
    </dependency>
    <dependency>
      <groupId>org.nexq</groupId>
      <artifactId>nexq-model</artifactId>
      <version>${project.version}</version>
      <scope>system</scope>
      <systemPath>${nexq.home}/lib/nexq-model-${project.version}.jar</systemPath>
    </dependency>
    <dependency>
      <groupId>org.nexq</groupId>
      <artifactId>nexq-plugin-datastore</artifactId>
      <version>${project.version}</version>
      <scope>system</scope>
      <systemPath>${nexq.home}/stock/datastore.jar</systemPath>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
    </plugins>
  </build>
</project>
