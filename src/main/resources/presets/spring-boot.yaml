# The default console and file format of Spring Boot 2 to 4. A stack trace stays with its message.
framing: {type: multiline, start: '^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d'}
parser:
  dot-all: true
  pattern: |-
    (?x)
    (?<ts>\d{4}-\d\d-\d\d[T\ ]\d[^\ ]+)\ +(?<level>[A-Z]+)\ +(?:(?<pid>\d+)\ +)?---
    \ (?:\[(?<application>[^\]]*)\]\ (?:\[(?<application_group>[^\]]*)\]\ )??)??\[\ *(?<thread>[^\]]*|[^\n]{15})\]
    \ (?:\[(?:(?<trace_id>[0-9a-f]{16,32})-(?<span_id>[0-9a-f]{16})|\ +)\]\ )?
    (?<logger>[^\s\[]\S*)\ +:\ ?(?<message>.*)
columns:
  - {name: ts, type: timestamp}
  - level
  - {name: pid, type: int64}
  - application
  - application_group
  - thread
  - trace_id
  - span_id
  - logger
  - message
tests:
  - input:
      - '2025-05-06T10:00:00.123+02:00 ERROR 71 --- [shop] [nio-8080-exec-1] demo.Cart                : No price'
      - "java.lang.IllegalStateException: boom\n\tat demo.Cart.add(Cart.java:9)"
      - '2025-05-06 10:00:01.000  INFO 71 --- [           main] o.a.c.c.C.[Tomcat].[localhost].[/]  : Ready'
    rows:
      - {ts: 2025-05-06T08:00:00.123Z, level: ERROR, pid: 71, application: shop, thread: nio-8080-exec-1,
         logger: demo.Cart, message: "No price\njava.lang.IllegalStateException: boom\n\tat demo.Cart.add(Cart.java:9)"}
      - {ts: 2025-05-06T10:00:01Z, application: null, thread: main, logger: 'o.a.c.c.C.[Tomcat].[localhost].[/]'}
  - name: with tracing
    input: >-
      2025-05-06T10:00:02.000Z  WARN 71 --- [shop] [     task-pool1] [0123456789abcdef0123456789abcdef-0123456789abcdef]
      demo.Cart : Slow
    rows: [{application: shop, thread: task-pool1, span_id: 0123456789abcdef, message: Slow}]
