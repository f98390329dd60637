{{- if eq .Values.mode "explore" }}
{{- $shards := int .Values.explore.shards }}
{{ include "lnetlab.job" (list . "explore") }}
spec:
  completionMode: Indexed
  completions: {{ $shards }}
  parallelism: {{ default $shards (int .Values.explore.parallelism) }}
  # A shard with findings fails the Job, but only after the other shards have ended.
  backoffLimitPerIndex: 0
  template:
    {{- include "lnetlab.pod" (list . "explore") | nindent 4 }}
          args:
            - explore
            - /scenario/scenario.yaml
            - --runs={{ int64 .Values.explore.runs }}
            - --shard=$(JOB_COMPLETION_INDEX)/{{ $shards }}
            - --out=/results
            {{- range .Values.args }}
            - {{ include "lnetlab.word" . }}
            {{- end }}
{{- end }}
