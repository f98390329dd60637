{{- $parts := dict }}
{{- include "lnetlab.parts" (list . $parts) }}
{{- range $name, $text := $parts }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels:
    {{- include "lnetlab.labels" $ | nindent 4 }}
{{- /* JSON changes what is not UTF-8, and lnetlab must see the file's own bytes. */}}
{{- if eq $text (dict "text" $text | toJson | fromJson).text }}
data:
  scenario.yaml: {{ quote $text }}
{{- else }}
binaryData:
  scenario.yaml: {{ b64enc $text }}
{{- end }}
{{- end }}
