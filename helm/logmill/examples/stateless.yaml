# Replicas that keep no state: requests go through Kafka, and rows and dead letters to HDFS and Kudu.
kind: Deployment
autoscaling: {enabled: true}
kafka:
  bootstrapServers: ['kafka:9092']
config:
  logmill.limits.request-size: 32MB
pipelines:
  web:
    buffer: {type: kafka, topic: web-buffer}
    parser:
      pattern: '(?<client>\S+) \S+ \S+ \[(?<ts>[^\]]+)\] "(?<request>[^"]*)" (?<status>\d+) .*'
    columns:
      - client
      - {name: ts, type: timestamp, format: 'dd/MMM/yyyy:HH:mm:ss Z'}
      - request
      - {name: status, type: int32}
    sinks:
      lake:
        type: files
        path: hdfs://namenode:8020/warehouse/web
        partition-by: [{name: dt, from: ts, format: yyyy-MM-dd}]
      hot:
        type: kudu
        masters: ['kudu:7051']
        table: web
        create: {}
        dead-letters: hdfs://namenode:8020/dead-letters/web
serviceMonitor: {enabled: true}
prometheusRule: {enabled: true}
dashboard: {enabled: true}
