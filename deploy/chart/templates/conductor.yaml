{{- if not (include "lnetlab.sharded" .) }}
{{- $sizes := include "lnetlab.sizes" . | fromJson }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "lnetlab.service" . }}
  labels:
    {{- include "lnetlab.labels" . | nindent 4 }}
spec:
  # The conductor is ready only once the others have reached it.
  publishNotReadyAddresses: true
  selector:
    {{- include "lnetlab.selector" . | nindent 4 }}
    app.kubernetes.io/component: conductor
    lnetlab/run: {{ include "lnetlab.run" . }}
  ports:
    - {name: artery, port: 25520}
---
{{ include "lnetlab.job" (list . "conductor") }}
  backoffLimit: 0
  template:
    {{- include "lnetlab.pod" (list . "conductor") | nindent 4 }}
          args:
            {{- if eq .Values.mode "live" }}
            - up
            - --api=127.0.0.1:7988
            - --token-file=/token/token
            - --speed
            - {{ include "lnetlab.word" .Values.live.speed }}
            {{- else }}
            - role
            - conductor
            {{- end }}
            - /scenario/scenario.yaml
            - --out=/results
            - --listen={{ include "lnetlab.conductor" . }}
            - --bind=$(POD_IP)
            - --pods=pods.nodes={{ int $sizes.nodes }},pods.fabric={{ int $sizes.members }}
            {{- include "lnetlab.roleArgs" . | nindent 12 }}
            {{- range .Values.args }}
            - {{ include "lnetlab.word" . }}
            {{- end }}
{{- end }}
