# The combined log format of Apache httpd and nginx.
parser:
  type: apache
  log-format: combined
sinks:
  files:
    type: files
    path: data/tables/access-log
    partition-by: [{name: dt, from: ts, format: yyyy-MM-dd}]
    roll: {age: 5s}
