{{- if and (ne .Values.mode "explore") (not .Values.tls.existingSecret) }}
{{- /* The CA's key is not kept, so no other certificate can ever join this release. */}}
{{- $name := include "lnetlab.name" . }}
{{- $ca := genCA (printf "%s-ca" $name) 365 }}
{{- $certificate := genSignedCert $name nil (list (printf "%s-conductor" $name)) 365 $ca }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-tls
  labels:
    {{- include "lnetlab.labels" . | nindent 4 }}
type: kubernetes.io/tls
data:
  ca.crt: {{ b64enc $ca.Cert }}
  tls.crt: {{ b64enc $certificate.Cert }}
  tls.key: {{ b64enc $certificate.Key }}
{{- end }}
{{- if eq .Values.mode "live" }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "lnetlab.name" . }}-token
  labels:
    {{- include "lnetlab.labels" . | nindent 4 }}
data:
  token: {{ randAlphaNum 48 | b64enc }}
{{- end }}
