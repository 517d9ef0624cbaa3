# Apache httpd's ErrorLog in the default formats of 2.4 and 2.2. Only 2.4 logs the client's port.
parser:
  dot-all: true
  patterns:
    - |-
      (?x)
      \[[A-Z][a-z]{2}\ (?<ts>[^\]]+)\]\ \[(?<module>[^:\]]*):(?<level>\w+)\]
      \ \[pid\ (?<pid>\d+)(?::tid\ (?<tid>\d+))?\]
      \ (?:(?<source>[\w.-]+\(\d+\)):\ )?(?:(?<error>\((?:OS\ |EAI\ )?-?\d+\)[^\[]*?):\ )?
      (?:\[(?:client|remote)\ (?<client>[\d.]+(?=\])|[^\]]+(?=:\d+\]))(?::(?<port>\d+))?\]\ )?
      (?:(?<code>AH\d{5}):\ )?(?<message>.*?)(?:,\ referer:?\ (?<referer>\S+))?
    - |-
      (?x)
      \[[A-Z][a-z]{2}\ (?<ts>[^\]]+)\]\ \[(?<level>\w+)\]
      \ (?:\[client\ (?<client>[^\]]+)\]\ )?(?<message>.*?)(?:,\ referer:\ (?<referer>\S+))?
columns:
  - {name: ts, type: timestamp, format: ['MMM dd HH:mm:ss.SSSSSS yyyy', 'MMM dd HH:mm:ss yyyy']}
  - {name: module, type: string, null-if: ['', '-']}
  - level
  - {name: pid, type: int64}
  - {name: tid, type: int64}
  - source
  - error
  - client
  - {name: port, type: int32}
  - code
  - message
  - referer
tests:
  - input: >-
      [Tue May 06 10:00:00.123456 2025] [core:error] [pid 35:tid 140212] (13)Permission denied:
      [client 2001:db8::1:51234] AH00035: access to /a denied, referer: https://shop.example/
    rows:
      - {ts: 2025-05-06T10:00:00.123456Z, module: core, level: error, pid: 35, tid: 140212, code: AH00035,
         error: (13)Permission denied, client: '2001:db8::1', port: 51234, message: access to /a denied,
         referer: 'https://shop.example/'}
  - input: '[Tue May 06 10:00:01.000001 2025] [core:error] [pid 35] [client 192.0.2.1] No such file'
    rows: [{client: 192.0.2.1, port: null, message: No such file}]
  - input: '[Tue May 06 10:00:01 2025] [error] [client 192.0.2.1] File does not exist: /srv/b'
    rows: [{ts: 2025-05-06T10:00:01Z, module: null, client: 192.0.2.1, message: 'File does not exist: /srv/b'}]
