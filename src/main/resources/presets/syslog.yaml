# RFC 5424, and RFC 3164 as it is sent or as syslog daemons write it to files. The priority is facility * 8 + severity.
parser:
  dot-all: true
  patterns:
    - |-
      (?x)
      <(?<priority>\d{1,3})>1\ (?<ts>[^\ ]+)\ (?<host>[^\ ]+)\ (?<program>[^\ ]+)\ (?<pid>[^\ ]+)\ (?<msgid>[^\ ]+)
      \ (?<structured_data>-|(?:\[(?:[^\]"]|"(?:[^"\\]|\\.)*")*\])+)(?:\ \uFEFF?(?<message>.*))?
    - |-
      (?x)
      (?:<(?<priority>\d{1,3})>)?(?<ts>[A-Za-z]{3}\ [\ \d]?\d\ \d\d:\d\d:\d\d(?:\.\d{3}(?:\d{3})?)?(?:\ 20\d\d(?=\ ))?|\d{4}-\d\d-\d\dT[^\ ]+)
      \ (?:(?<host>[^\ \[=]*[^\ :\[=])(?:\ +|$))?(?:(?<program>[^\ :\[]+)(?:\[(?<pid>[^\]\ ]*)\])?:\ ?)?(?<message>.*)
columns:
  - {name: ts, type: timestamp, format: [iso8601, 'MMM ppd HH:mm:ss', 'MMM ppd HH:mm:ss yyyy', 'MMM ppd HH:mm:ss.[SSSSSS][SSS]',
     'MMM ppd HH:mm:ss.[SSSSSS][SSS] yyyy'], null-if: &nil ['-']}
  - {name: priority, type: int32}
  - {name: host, type: string, null-if: *nil}
  - {name: program, type: string, null-if: *nil}
  - {name: pid, type: string, null-if: *nil}
  - {name: msgid, type: string, null-if: *nil}
  - {name: structured_data, type: string, null-if: *nil}
  - message
tests:
  - name: RFC 5424
    input: '<165>1 2025-05-06T10:00:00.003+02:00 edge1 shop 88 PAY [cart@32473 note="a \] b"][x@1] card declined'
    rows:
      - {ts: 2025-05-06T08:00:00.003Z, priority: 165, host: edge1, program: shop, pid: 88, msgid: PAY,
         structured_data: '[cart@32473 note="a \] b"][x@1]', message: card declined}
  - name: RFC 5424 with nothing known
    input: '<14>1 - - - - - -'
    rows: [{ts: null, host: null, structured_data: null, message: null}]
  - name: a year or a fraction, as network devices add them
    input: ['<30>Oct 11 22:14:15 2024 edge1 app: up', 'Jun 14 15:16:01.123456 edge1 app: up']
    rows: [{ts: 2024-10-11T22:14:15Z, host: edge1}, {ts: 2025-06-14T15:16:01.123456Z, host: edge1}]
  - name: RFC 3164 takes its year from the time of arrival
    now: 2026-01-01T00:00:03Z
    input:
      - '<38>Dec 31 23:59:58 edge1 sshd[412]: Connection closed'
      - 'Jan  1 00:00:02 edge1 last message repeated 2 times'
      - '<13>Jan  1 00:00:02 cron[9]: no host is named'
    rows:
      - {ts: 2025-12-31T23:59:58Z, priority: 38, host: edge1, program: sshd, pid: 412, message: Connection closed}
      - {ts: 2026-01-01T00:00:02Z, priority: null, program: null, message: last message repeated 2 times}
      - {host: null, program: cron, pid: 9}
