<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loopopt</groupId>
    <artifactId>loopopt-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loopopt-native-x86</artifactId>
  <description>The x86-64 back end</description>

  <properties>
    <maven.compiler.release>22</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loopopt</groupId>
      <artifactId>loopopt-optimizer</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.icedland.iced</groupId>
      <artifactId>iced-x86</artifactId>
    </dependency>
  </dependencies>
</project>
