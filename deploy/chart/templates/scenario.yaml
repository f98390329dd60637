{{- $_ := include "lnetlab.sizes" . -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "lnetlab.name" . }}-scenario
  labels:
    {{- include "lnetlab.labels" . | nindent 4 }}
data:
  scenario.yaml: {{ toJson .Values.scenario }}
