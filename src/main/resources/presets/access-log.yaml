# The combined and common log formats of Apache httpd and nginx.
parser:
  type: apache
  log-format: [combined, common]
tests:
  - name: combined, with an escaped quote
    input: '192.0.2.8 - ada [06/May/2025:10:00:00 +0200] "GET /a?b=1 HTTP/1.1" 200 12 "-" "Slate 9\" Reader"'
    rows:
      - {client: 192.0.2.8, ident: null, user: ada, ts: 2025-05-06T08:00:00Z, method: GET, path: '/a?b=1',
         protocol: HTTP/1.1, status: 200, bytes: 12, referer: null, agent: 'Slate 9" Reader'}
  - name: common
    input: '2001:db8::7 - - [06/May/2025:10:00:00 +0000] "HEAD / HTTP/2.0" 304 -'
    rows: [{client: '2001:db8::7', status: 304, bytes: null, agent: null}]
  - name: requests that are not HTTP
    input:
      - '198.51.100.4 - - [06/May/2025:10:00:01 +0000] "\x16\x03\x01" 400 150 "-" "-"'
      - '198.51.100.4 - - [06/May/2025:10:00:01 +0000] "" 400 150 "-" "-"'
    rows:
      - {request: '\x16\x03\x01', method: null, path: null, status: 400}
      - {request: '', method: null, path: null, status: 400}
  - name: a proxy is not taken for the client
    input: '203.0.113.5, 198.51.100.2 - - [06/May/2025:10:00:02 +0000] "GET / HTTP/1.1" 200 5 "-" "-"'
    reason: unmatched_row
