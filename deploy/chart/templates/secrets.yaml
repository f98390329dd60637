{{- /* An upgrade keeps both Secrets, since pods and people still use what they have read from them. */}}
{{- $name := include "lnetlab.name" . }}
{{- if not (or (include "lnetlab.sharded" .) .Values.tls.existingSecret) }}
{{- $old := lookup "v1" "Secret" .Release.Namespace (printf "%s-tls" $name) }}
{{- $data := $old.data }}
{{- $issued := dig "metadata" "annotations" "lnetlab/issued" (dig "metadata" "creationTimestamp" "" $old) $old }}
{{- $conductor := lookup "batch/v1" "Job" .Release.Namespace (printf "%s-conductor" $name) }}
{{- $newRun := ne (dig "metadata" "labels" "lnetlab/run" "" $conductor) (include "lnetlab.run" .) }}
{{- $rfc3339 := "2006-01-02T15:04:05Z" }}
{{- /* A new run does not start on a certificate that has under two months left. */}}
{{- if or (not $data) (and $newRun (lt $issued (dateInZone $rfc3339 (dateModify "-7200h" now) "UTC"))) }}
{{- /* The CA's key is not kept, so no other certificate can ever join this release. */}}
{{- $ca := genCA (printf "%s-ca" $name) 365 }}
{{- $certificate := genSignedCert $name nil (list (printf "%s-conductor" $name)) 365 $ca }}
{{- $data = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $certificate.Cert) "tls.key" (b64enc $certificate.Key) }}
{{- $issued = dateInZone $rfc3339 now "UTC" }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-tls
  labels:
    {{- include "lnetlab.labels" . | nindent 4 }}
  annotations:
    lnetlab/issued: {{ quote $issued }}
type: kubernetes.io/tls
data: {{ toJson $data }}
{{- end }}
{{- if eq .Values.mode "live" }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-token
  labels:
    {{- include "lnetlab.labels" . | nindent 4 }}
data:
  token: {{ lookup "v1" "Secret" .Release.Namespace (printf "%s-token" $name) | dig "data" "token" (randAlphaNum 48 | b64enc) | quote }}
{{- end }}
