{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "logmill.metadata" (list . "" .Values.serviceMonitor.labels) }}
spec:
  selector:
    matchLabels:
      {{- include "logmill.selectorLabels" . | nindent 6 }}
      app.kubernetes.io/component: pods
  endpoints:
    - {port: management, path: /actuator/prometheus, interval: {{ .Values.serviceMonitor.interval }}}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "logmill.metadata" (list . "" .Values.prometheusRule.labels) }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "logmill.metadata" (list . "-dashboard" .Values.dashboard.labels) }}
data:
  logmill.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
