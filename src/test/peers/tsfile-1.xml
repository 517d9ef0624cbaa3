<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.logmill.peers</groupId>
  <artifactId>tsfile-1</artifactId>
  <version>1.1.3</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.tsfile</groupId>
      <artifactId>tsfile</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
