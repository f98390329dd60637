{{- /*
A Job runs only once, so an upgrade must remove the last run's. Helm deletes whatever has a hook's
name before it creates the hook. These hooks start no pod and are deleted in turn, and then Helm
creates the real Jobs again.
*/}}
{{- $run := include "lnetlab.run" . }}
{{- range $component := list "conductor" "fabric" "node" "explore" "sweep" "assess" }}
{{- $name := printf "%s-%s" (include "lnetlab.name" $) $component }}
{{- $labels := lookup "batch/v1" "Job" $.Release.Namespace $name | dig "metadata" "labels" dict }}
{{- if and (eq (get $labels "app.kubernetes.io/instance") $.Release.Name) (ne (get $labels "lnetlab/run") $run) }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  annotations:
    helm.sh/hook: pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
spec:
  completions: 0
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: none
          {{- include "lnetlab.image" (list $ "results") | nindent 10 }}
{{- end }}
{{- end }}
