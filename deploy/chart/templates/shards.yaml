{{- if include "lnetlab.sharded" . }}
{{- $mode := .Values.mode }}
{{- $work := index .Values $mode }}
{{- $shards := int $work.shards }}
{{ include "lnetlab.job" (list . $mode) }}
  completionMode: Indexed
  completions: {{ $shards }}
  parallelism: {{ default $shards (int $work.parallelism) }}
  # A shard gives the same answer each time, so one that was cut short can run again. One with
  # findings fails the Job, but only after the other shards have ended.
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
      - {action: FailIndex, onExitCodes: {containerName: lnetlab, operator: In, values: [1, 2, 3]}}
  template:
    {{- include "lnetlab.pod" (list . $mode) | nindent 4 }}
          args:
            - {{ $mode }}
            - /scenario/scenario.yaml
            {{- if eq $mode "explore" }}
            - --runs={{ int64 $work.runs }}
            {{- else if eq $mode "assess" }}
            {{- range $work.outages }}
            - --outage
            - {{ include "lnetlab.word" . }}
            {{- end }}
            - --tolerate={{ $work.tolerate }}
            {{- else }}
            {{- if ne (toString $work.seeds) "" }}
            - --seeds
            - {{ include "lnetlab.word" $work.seeds }}
            {{- end }}
            {{- range $work.vary }}
            - --vary
            - {{ include "lnetlab.word" . }}
            {{- end }}
            {{- end }}
            - --shard=$(JOB_COMPLETION_INDEX)/{{ $shards }}
            - --out=/results
            {{- range .Values.args }}
            - {{ include "lnetlab.word" . }}
            {{- end }}
{{- end }}
