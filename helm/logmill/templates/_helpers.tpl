{{/* Short enough for a StatefulSet's revision label and the suffixes that we add. */}}
{{- define "logmill.name" -}}
{{- $name := contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) -}}
{{- default $name .Values.fullnameOverride | trunc 52 | trimSuffix "-" -}}
{{- end -}}

{{- define "logmill.selectorLabels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "logmill.labels" -}}
{{ include "logmill.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- end -}}

{{/* Takes the root, a suffix for the name, and optionally more labels. */}}
{{- define "logmill.metadata" -}}
{{- $root := first . -}}
metadata:
  name: {{ include "logmill.name" $root }}{{ index . 1 }}
  namespace: {{ $root.Release.Namespace }}
  labels:
    {{- include "logmill.labels" $root | nindent 4 }}
    {{- range slice . 2 }}{{ with . }}{{ toYaml . | nindent 4 }}{{ end }}{{ end }}
{{- end -}}

{{- define "logmill.tokenSecret" -}}
{{- default (printf "%s-tokens" (include "logmill.name" .)) .Values.auth.existingSecret -}}
{{- end -}}
