<?xml version="1.0" encoding="UTF-8"?>
<!-- Commands report their own errors, and keep standard output and error for rows and dead letters. -->
<configuration>
  <root level="OFF"/>
</configuration>
