{{- if not (include "lnetlab.sharded" .) }}
{{- $name := printf "%s-fabric" (include "lnetlab.name" .) }}
{{- $members := (include "lnetlab.sizes" . | fromJson).members | int }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels:
    {{- include "lnetlab.labels" . | nindent 4 }}
---
# Akka Management lists the fabric's pods. No other pod has a token at all.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  labels:
    {{- include "lnetlab.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [pods], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "lnetlab.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
{{ include "lnetlab.job" (list . "fabric") }}
  completionMode: Indexed
  completions: {{ $members }}
  parallelism: {{ $members }}
  # A member holds packets in flight, so a new one could not take its place. A limit for the whole
  # Job would stop the other members too, and the conductor could then blame one of them.
  backoffLimitPerIndex: 0
  template:
    {{- include "lnetlab.pod" (list . "fabric") | nindent 4 }}
          ports:
            - {name: management, containerPort: 8558}
          args:
            - role
            - fabric
            - $(JOB_COMPLETION_INDEX)
            - --conductor={{ include "lnetlab.conductor" . }}
            - --listen=$(POD_IP)
            - --discover=batch.kubernetes.io/job-name={{ $name }},lnetlab/run={{ include "lnetlab.run" . }}
            - --members={{ $members }}
            {{- include "lnetlab.roleArgs" . | nindent 12 }}
{{- end }}
