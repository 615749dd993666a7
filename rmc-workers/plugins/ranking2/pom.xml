<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.nexq</groupId>
    <artifactId>nexq</artifactId>
    <version>2.0.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>nexq-plugin-ranking2</artifactId>
  <name>ranking2</name>
  <description>The stock ranking2 plugin.</description>

  <dependencies>
    <dependency>
      <groupId>org.nexq</groupId>
      <artifactId>nexq-api</artifactId>
      <scope>provided</scope>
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
</project>
