{{/* A mapping as JSON with its keys in lower case, because a pipeline's keys take any case. */}}
{{- define "logmill.lowerKeys" -}}
{{- $lowered := dict -}}
{{- if kindIs "map" . }}{{ range $key, $value := . }}{{ $_ := set $lowered (lower $key) $value }}{{ end }}{{ end -}}
{{- toJson $lowered -}}
{{- end -}}

{{/* Says where a folder is: "shared", "volume" or "nowhere". Takes the folder and the shared paths. */}}
{{- define "logmill.place" -}}
{{- $folder := first . | toString -}}
{{- $path := printf "%s/" (clean (printf "/%s" (regexReplaceAll "(?i)^file:(//(localhost)?)?" $folder ""))) -}}
{{- $place := hasPrefix "/data/" $path | ternary "volume" "nowhere" -}}
{{- range last . }}{{ if hasPrefix (printf "%s/" (clean .)) $path }}{{ $place = "shared" }}{{ end }}{{ end -}}
{{- hasPrefix "hdfs://" (lower $folder) | ternary "shared" $place -}}
{{- end -}}

{{/* Refuses to render what would lose or double lines. */}}
{{- define "logmill.validate" -}}
{{- $stateless := eq .Values.kind "Deployment" -}}
{{- if and .Values.autoscaling.enabled (not $stateless) -}}
  {{- fail "autoscaling needs kind: Deployment. Scaling a StatefulSet down while a sink is down would strand the lines in its spool." -}}
{{- end -}}
{{- if and $stateless (not .Values.pipelines) -}}
  {{- fail "kind: Deployment has no volume, and the built-in example would lose its spool and its table with the pod. Set pipelines, or use kind: StatefulSet." -}}
{{- end -}}
{{- if ne (empty .Values.kerberos.principal) (empty .Values.kerberos.existingSecret) -}}
  {{- fail "Set both kerberos.principal and kerberos.existingSecret, or neither." -}}
{{- end -}}
{{- if and .Values.auth.allowAnonymous .Values.auth.existingSecret -}}
  {{- fail "Set auth.existingSecret or auth.allowAnonymous, not both." -}}
{{- end -}}

{{- range $name, $given := .Values.pipelines -}}
  {{- $parsed := $given -}}
  {{- if kindIs "string" $given }}{{ $parsed = fromYaml $given }}{{ end -}}
  {{- with $parsed.Error }}{{ fail (printf "pipelines.%s is not valid YAML: %s" $name .) }}{{ end -}}
  {{- $pipeline := include "logmill.lowerKeys" $parsed | fromJson -}}
  {{- $buffered := (include "logmill.lowerKeys" $pipeline.buffer | fromJson).type | toString | lower | eq "kafka" -}}
  {{- $consumes := or $buffered (hasKey $pipeline "kafka") -}}
  {{- if and $consumes (not $.Values.kafka.bootstrapServers) -}}
    {{- fail (printf "pipelines.%s uses Kafka. Set kafka.bootstrapServers." $name) -}}
  {{- end -}}
  {{- if and $stateless (not $buffered) -}}
    {{- fail (printf "pipelines.%s would lose acknowledged lines with the pod, because kind: Deployment has no volume for its spool. Add buffer: {type: kafka, topic: ...}, or use kind: StatefulSet." $name) -}}
  {{- end -}}

  {{- $folders := dict -}}
  {{- range $sinkName, $givenSink := default (dict "files" (dict "path" (printf "/data/tables/%s" $name))) $pipeline.sinks -}}
    {{- $sink := include "logmill.lowerKeys" $givenSink | fromJson -}}
    {{- with $sink.path }}{{ $_ := set $folders (printf "the table of sink %s" $sinkName) . }}{{ end -}}
    {{- $deadLetters := or (get $sink "dead-letters") (empty $sink.path | ternary (printf "/data/dead-letters/%s/%s" $name $sinkName) "") -}}
    {{- with $deadLetters }}{{ $_ := set $folders (printf "the dead letters of sink %s" $sinkName) . }}{{ end -}}
  {{- end -}}
  {{- range $what, $folder := $folders -}}
    {{- $place := include "logmill.place" (list $folder $.Values.sharedPaths) -}}
    {{- $subject := printf "pipelines.%s keeps %s in %s" $name $what $folder -}}
    {{- if eq $place "nowhere" -}}
      {{- fail (printf "%s, which is on no volume and would be lost with the pod. Use hdfs://, a folder under /data, or one of sharedPaths." $subject) -}}
    {{- else if and (eq $place "volume") $stateless -}}
      {{- fail (printf "%s, which kind: Deployment would lose with the pod. Set its path or dead-letters to hdfs:// or one of sharedPaths." $subject) -}}
    {{- else if and (eq $place "volume") $consumes (gt (int $.Values.replicaCount) 1) -}}
      {{- fail (printf "%s, which only one pod can see. When a Kafka partition moves to another replica, lines would be doubled. Set its path or dead-letters to hdfs:// or one of sharedPaths, or use one replica." $subject) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- end -}}
