{{- if .Values.networkPolicy.enabled }}
# The release's pods talk to each other, on any port since a node takes a new one at each boot, and to DNS.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "lnetlab.name" . }}-pods
  labels:
    {{- include "lnetlab.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      {{- include "lnetlab.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- if not (include "lnetlab.sharded" .) }}
  ingress:
    - from:
        - podSelector:
            matchLabels:
              {{- include "lnetlab.selector" . | nindent 14 }}
  egress:
    - to:
        - podSelector:
            matchLabels:
              {{- include "lnetlab.selector" . | nindent 14 }}
    - ports:
        - {protocol: UDP, port: 53}
        - {protocol: TCP, port: 53}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "lnetlab.name" . }}-fabric
  labels:
    {{- include "lnetlab.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      {{- include "lnetlab.selector" . | nindent 6 }}
      app.kubernetes.io/component: fabric
  policyTypes: [Egress]
  egress:
    - ports:
        {{- range .Values.networkPolicy.apiServerPorts }}
        - {protocol: TCP, port: {{ int . }}}
        {{- end }}
  {{- end }}
{{- end }}
