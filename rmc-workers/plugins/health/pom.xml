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

  <artifactId>nexq-plugin-health</artifactId>
  <name>health</name>
  <description>The stock health plugin.</description>

  <dependencies>
    <dependency>
      <groupId>org.nexq</groupId>
      <artifactId>nexq-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
