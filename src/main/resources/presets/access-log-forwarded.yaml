# Access logs behind a proxy: X-Forwarded-For in place of the client, or at the end as in nginx's stock "main".
parser:
  type: apache
  log-format:
    - '%{X-Forwarded-For}i %l %u %t "%r" %>s %b "%{Referer}i" "%{User-Agent}i"'
    - '%{X-Forwarded-For}i %l %u %t "%r" %>s %b'
    - '%{c}a %l %u %t "%r" %>s %b "%{Referer}i" "%{User-Agent}i" "%{X-Forwarded-For}i"'
  then:
    from: forwarded_for
    pattern: '-?|[, ]*(?<client>[^, ]+).*|[, ]+'
tests:
  - name: the first address is the client
    input:
      - '203.0.113.5, 198.51.100.2 - - [06/May/2025:10:00:02 +0000] "GET / HTTP/1.1" 200 5 "-" "-"'
      - '203.0.113.5 - - [06/May/2025:10:00:02 +0000] "GET / HTTP/1.1" 200 5'
    rows:
      - {client: 203.0.113.5, forwarded_for: '203.0.113.5, 198.51.100.2', peer: null, status: 200}
      - {client: 203.0.113.5, forwarded_for: 203.0.113.5}
  - name: the header at the end
    input:
      - '10.0.0.2 - - [06/May/2025:10:00:02 +0000] "GET / HTTP/1.1" 200 5 "-" "curl/8.5" "203.0.113.5,10.0.0.1"'
      - '10.0.0.2 - - [06/May/2025:10:00:02 +0000] "GET / HTTP/1.1" 200 5 "-" "curl/8.5" "-"'
    rows:
      - {client: 203.0.113.5, forwarded_for: '203.0.113.5,10.0.0.1', peer: 10.0.0.2, agent: curl/8.5}
      - {client: null, forwarded_for: null, peer: 10.0.0.2}
