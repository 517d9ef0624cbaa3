# The combined log format of Apache httpd and nginx.
parser:
  type: regex
  # In this mode white space only lays the pattern out, and "\ " is a space. A request that is not HTTP,
  # such as a TLS handshake, keeps its text and has no method, path or protocol.
  pattern: |-
    (?x)
    (?<client>\S+)\ (?<ident>\S+)\ (?<user>\S+)\ \[(?<ts>[^\]]+)\]
    \ "(?<request>
        (?<method>[A-Z_-]++)\ (?<path>(?:[^\ "\\]++|\\.)++)(?:\ (?<protocol>HTTP/[0-9.]++))?(?=")
        |(?:[^"\\]++|\\.)*+
    )"
    \ (?<status>\d{3})\ (?<bytes>\d+|-)
    \ "(?<referer>(?:[^"\\]++|\\.)*+)"\ "(?<agent>(?:[^"\\]++|\\.)*+)"
columns:
  - {name: client, type: string}
  - {name: ident, type: string, null-if: ['-']}
  - {name: user, type: string, null-if: ['-']}
  - {name: ts, type: timestamp, format: 'dd/MMM/yyyy:HH:mm:ss Z'}
  - {name: request, type: string}
  - {name: method, type: string}
  - {name: path, type: string}
  - {name: protocol, type: string}
  - {name: status, type: int32}
  - {name: bytes, type: int64, null-if: ['-']}
  - {name: referer, type: string, null-if: ['-']}
  - {name: agent, type: string, null-if: ['-']}
sinks:
  files:
    type: files
    path: data/tables/access-log
    partition-by: [{name: dt, from: ts, format: yyyy-MM-dd}]
    roll: {age: 5s}
