{{- if not (include "lnetlab.sharded" .) }}
{{- $nodes := (include "lnetlab.sizes" . | fromJson).nodes | int }}
{{ include "lnetlab.job" (list . "node") }}
  completionMode: Indexed
  completions: {{ $nodes }}
  parallelism: {{ $nodes }}
  {{- if eq .Values.mode "live" }}
  # In a live cluster, a lost pod is a power-off, and the next one waits for the power-on.
  backoffLimit: 6
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      # A node that has given up on its conductor has nothing to come back to.
      - {action: FailJob, onExitCodes: {operator: In, values: [2, 3]}}
      - {action: Ignore, onExitCodes: {operator: In, values: [137, 143]}}
  {{- else }}
  # As in the fabric, the other pods must outlive a lost one, so that the conductor names the right one.
  backoffLimitPerIndex: 0
  {{- end }}
  template:
    {{- include "lnetlab.pod" (list . "node") | nindent 4 }}
          args:
            - role
            - node
            - $(JOB_COMPLETION_INDEX)
            - --conductor={{ include "lnetlab.conductor" . }}
            - --listen=$(POD_IP)
            {{- include "lnetlab.roleArgs" . | nindent 12 }}
{{- end }}
