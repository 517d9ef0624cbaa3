<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <include resource="org/springframework/boot/logging/logback/defaults.xml"/>
  <include resource="org/springframework/boot/logging/logback/console-appender.xml"/>
  <logger name="io.logmill" level="INFO"/>
  <!-- The reference catalog logs each lost race for a commit with its stack trace. -->
  <logger name="org.apache.iceberg.rest.RESTCatalogServlet" level="OFF"/>
  <root level="ERROR">
    <appender-ref ref="CONSOLE"/>
  </root>
</configuration>
