apiVersion: v1
kind: ConfigMap
{{ include "logmill.metadata" (list . "-pipelines") }}
data:
  {{- range $name, $pipeline := .Values.pipelines }}
  {{ printf "%s.yaml" $name | quote }}: {{ kindIs "string" $pipeline | ternary $pipeline (toYaml $pipeline) | toJson }}
  {{- else }} {}
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
{{ include "logmill.metadata" (list . "-config") }}
data:
  application.yaml: {{ empty .Values.config | ternary "" (toYaml .Values.config) | toJson }}
{{- if and .Values.hadoop.files (not .Values.hadoop.existingConfigMap) }}
---
apiVersion: v1
kind: ConfigMap
{{ include "logmill.metadata" (list . "-hadoop") }}
data: {{- toYaml .Values.hadoop.files | nindent 2 }}
{{- end }}
