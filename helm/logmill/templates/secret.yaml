{{- if not (or .Values.auth.existingSecret .Values.auth.allowAnonymous) }}
{{- /* An upgrade keeps the tokens that senders already have. */}}
{{- $earlier := (lookup "v1" "Secret" .Release.Namespace (include "logmill.tokenSecret" .)).data | default dict }}
apiVersion: v1
kind: Secret
{{ include "logmill.metadata" (list . "-tokens") }}
data:
  {{- range $key := list "ingest-tokens" "admin-tokens" }}
  {{ $key }}: {{ get $earlier $key | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
{{- end }}
