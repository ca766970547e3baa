<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>shop</groupId>
    <artifactId>modules</artifactId>
    <version>1</version>
  </parent>
  <artifactId>application</artifactId>
  <dependencies>
    <dependency>
      <groupId>shop</groupId>
      <artifactId>library</artifactId>
      <version>1</version>
    </dependency>
  </dependencies>
</project>
