<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>jcollect</groupId>
    <artifactId>jcollect-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>collector</artifactId>
  <description>Running and measuring a program</description>

  <dependencies>
    <dependency>
      <groupId>jcollect</groupId>
      <artifactId>readers</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>5.19.1</version>
    </dependency>
    <dependency>
      <groupId>io.github.icedland.iced</groupId>
      <artifactId>iced-x86</artifactId>
      <version>1.21.0</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- The native helpers travel as source, and are compiled on first use. -->
      <resource>
        <directory>src/main/c</directory>
        <targetPath>jcollect/c</targetPath>
      </resource>
    </resources>
  </build>
</project>
