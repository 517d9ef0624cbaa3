<?xml version="1.0" encoding="UTF-8"?>
<!-- Commands report their own errors, and keep standard output and error for rows and dead letters. -->
<configuration>
  <appender name="errors" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>warning: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.logmill.transform.Script" level="WARN">
    <appender-ref ref="errors"/>
  </logger>
  <root level="OFF"/>
</configuration>
