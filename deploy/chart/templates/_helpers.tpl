{{/* The stem of every name. It must leave room for a suffix in a DNS label. */}}
{{- define "lnetlab.name" -}}
{{- if not (regexMatch "^[a-z]([a-z0-9-]{0,38}[a-z0-9])?$" .Release.Name) -}}
{{- fail "the release's name must start with a letter, and have at most 40 letters, digits and hyphens" -}}
{{- end -}}
{{- .Release.Name -}}
{{- end -}}

{{- define "lnetlab.selector" -}}
app.kubernetes.io/name: lnetlab
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "lnetlab.labels" -}}
{{ include "lnetlab.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* Not empty in the modes that run shards, which need no other pod and no network. */}}
{{- define "lnetlab.sharded" -}}
{{- if has .Values.mode (list "explore" "sweep" "assess") }}true{{ end -}}
{{- end -}}

{{/* Tells a release's runs apart. Each upgrade is a new one, but a live cluster goes on if nothing has changed. */}}
{{- define "lnetlab.run" -}}
{{- $revision := eq .Values.mode "live" | ternary 0 .Release.Revision -}}
{{- /* JSON cannot hold every byte of a scenario. */ -}}
r{{ list (omit .Values "scenario") (sha256sum .Values.scenario) .Chart.Version $revision | toJson | sha256sum | trunc 8 }}
{{- end -}}

{{/* A user's value as a string in a command, where Kubernetes would otherwise expand $(NAME). */}}
{{- define "lnetlab.word" -}}
{{- kindIs "string" . | ternary . (toJson .) | replace "$" "$$" | toJson -}}
{{- end -}}

{{/* A value that is text, though YAML may have taken it for a number. It takes (list NAME VALUE). */}}
{{- define "lnetlab.text" -}}
{{- $value := index . 1 -}}
{{- if kindIs "float64" $value -}}
  {{- if or (ne $value (floor $value)) (gt $value 9e15) -}}
    {{- fail (printf "put %s in quotes: Helm has read it as the number %v, and may have lost digits" (index . 0) $value) -}}
  {{- end -}}
  {{- int64 $value -}}
{{- else if not (kindIs "invalid" $value) -}}
  {{- $value -}}
{{- end -}}
{{- end -}}

{{/* Each run has its own, so that the last run's pods, while they end, cannot join the next. */}}
{{- define "lnetlab.service" -}}
{{ include "lnetlab.name" . }}-conductor-{{ include "lnetlab.run" . }}
{{- end -}}

{{- define "lnetlab.conductor" -}}
{{ include "lnetlab.service" . }}:25520
{{- end -}}

{{/* The start of a Job's pod template. It takes (list $ COMPONENT). */}}
{{- define "lnetlab.pod" -}}
{{- $root := index . 0 -}}
{{- $component := index . 1 -}}
{{- $inCluster := not (include "lnetlab.sharded" $root) -}}
{{- $hasResults := not (has $component (list "fabric" "node")) -}}
{{- $claim := ($root.Values.results).existingClaim -}}
{{- $parts := dict -}}
{{- if $hasResults }}{{ include "lnetlab.parts" (list $root $parts) }}{{ end -}}
{{- $partNames := keys $parts | sortAlpha -}}
metadata:
  labels:
    {{- include "lnetlab.labels" $root | nindent 4 }}
    app.kubernetes.io/component: {{ $component }}
    lnetlab/run: {{ include "lnetlab.run" $root }}
spec:
  restartPolicy: Never
  enableServiceLinks: false
  {{- if eq $component "fabric" }}
  serviceAccountName: {{ include "lnetlab.name" $root }}-fabric
  {{- end }}
  automountServiceAccountToken: {{ eq $component "fabric" }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  {{- with $root.Values.nodeSelector }}
  nodeSelector:
    {{- range $label, $value := . }}
    {{ toJson $label }}: {{ include "lnetlab.text" (list (print "nodeSelector." $label) $value) | toJson }}
    {{- end }}
  {{- end }}
  tolerations: {{ toJson $root.Values.tolerations }}
  {{- with $root.Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ toJson . }}
    {{- end }}
  {{- end }}
  volumes:
    - {name: tmp, emptyDir: {}}
    {{- if $inCluster }}
    - name: tls
      secret:
        secretName: {{ default (printf "%s-tls" (include "lnetlab.name" $root)) $root.Values.tls.existingSecret | toJson }}
        defaultMode: 0440
    {{- end }}
    {{- if $hasResults }}
    {{- if $claim }}
    - {name: results, persistentVolumeClaim: {claimName: {{ toJson $claim }}}}
    {{- else }}
    - {name: results, emptyDir: {}}
    {{- end }}
    {{- if eq (len $parts) 1 }}
    - {name: scenario, configMap: {name: {{ first $partNames }}}}
    {{- else if $parts }}
    - {name: scenario, emptyDir: {}}
    - name: parts
      projected:
        sources:
          {{- range $partNames }}
          - configMap: {name: {{ . }}, items: [{key: scenario.yaml, path: {{ . }}}]}
          {{- end }}
    {{- end }}
    {{- if eq $root.Values.mode "live" }}
    - name: token
      secret: {secretName: {{ include "lnetlab.name" $root }}-token, defaultMode: 0440}
    {{- end }}
  initContainers:
    {{- if gt (len $parts) 1 }}
    - name: scenario
      {{- include "lnetlab.image" (list $root "results") | nindent 6 }}
      command: [java, "-XX:TieredStopAtLevel=1", -jar, lnetlab.jar]
      args: [role, join, /scenario/scenario.yaml{{ range $partNames }}, /parts/{{ . }}{{ end }}]
      volumeMounts:
        - {name: parts, mountPath: /parts, readOnly: true}
        - {name: scenario, mountPath: /scenario}
    {{- end }}
    # A finished pod has only its logs left. So this prints the results into its own when lnetlab has ended.
    - name: results
      restartPolicy: Always
      {{- include "lnetlab.image" (list $root "results") | nindent 6 }}
      command: [java, "-XX:TieredStopAtLevel=1", -jar, lnetlab.jar]
      args: [role, results, /results, --probes, "0.0.0.0:8087"]
      startupProbe:
        httpGet: {path: /ready, port: 8087}
        periodSeconds: 1
        timeoutSeconds: 5
        failureThreshold: 300
      env:
        - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
      volumeMounts:
        - {name: results, mountPath: /results, subPathExpr: $(POD_NAME), readOnly: true}
    {{- end }}
  containers:
    - name: lnetlab
      {{- include "lnetlab.image" (list $root $component) | nindent 6 }}
      command: [java, {{ range $root.Values.javaOptions }}{{ include "lnetlab.word" . }}, {{ end }}{{ if eq $component "node" }}-Xmx32m, {{ end }}-jar, lnetlab.jar]
      terminationMessagePolicy: FallbackToLogsOnError
      env:
        - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - name: POD_IP
          valueFrom: {fieldRef: {fieldPath: status.podIP}}
        - name: LNETLAB_JAVA_OPTS
          value: {{ include "lnetlab.word" (join " " $root.Values.javaOptions) }}
        - {name: LNETLAB_ACCESS, value: /tmp/live.json}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        {{- if $inCluster }}
        - {name: tls, mountPath: /tls, readOnly: true}
        {{- end }}
        {{- if $hasResults }}
        - {name: results, mountPath: /results, subPathExpr: $(POD_NAME)}
        {{- if $parts }}
        - {name: scenario, mountPath: /scenario, readOnly: true}
        {{- else }}
        - {name: results, mountPath: /scenario/scenario.yaml, subPath: {{ toJson $root.Values.scenarioFile }}, readOnly: true}
        {{- end }}
        {{- if eq $root.Values.mode "live" }}
        - {name: token, mountPath: /token, readOnly: true}
        {{- end }}
        {{- end }}
      {{- if $inCluster }}
      startupProbe:
        httpGet: {path: /alive, port: 8086}
        periodSeconds: 2
        timeoutSeconds: 5
        failureThreshold: 150
      livenessProbe:
        httpGet: {path: /alive, port: 8086}
        timeoutSeconds: 10
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /ready, port: 8086}
        periodSeconds: 2
        timeoutSeconds: 5
      {{- end }}
{{- end -}}

{{/* What every container has. It takes (list $ KEY_IN_RESOURCES). */}}
{{- define "lnetlab.image" -}}
{{- $root := index . 0 -}}
{{- $tag := include "lnetlab.text" (list "image.tag" $root.Values.image.tag) | default $root.Chart.AppVersion -}}
image: {{ printf "%s:%s" $root.Values.image.repository $tag | toJson }}
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
resources: {{ index $root.Values.resources (index . 1) | toJson }}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}
{{- end -}}

{{/* The arguments that the conductor, the fabric and the nodes share. */}}
{{- define "lnetlab.roleArgs" -}}
- --tls=/tls
- --probes=0.0.0.0:8086
- --patience
- {{ include "lnetlab.word" .Values.patience }}
{{- end -}}

{{/* A Job, up to the start of its spec. It takes (list $ COMPONENT). */}}
{{- define "lnetlab.job" -}}
{{- $root := index . 0 -}}
{{- $deadline := include "lnetlab.text" (list "deadline" $root.Values.deadline) | default (eq $root.Values.mode "live" | ternary "0" "7d") -}}
{{- $unit := get (dict "m" 60 "h" 3600 "d" 86400) (regexFind "[a-z]$" $deadline) | default 1 -}}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "lnetlab.name" $root }}-{{ index . 1 }}
  labels:
    {{- include "lnetlab.labels" $root | nindent 4 }}
    app.kubernetes.io/component: {{ index . 1 }}
    lnetlab/run: {{ include "lnetlab.run" $root }}
spec:
  {{- with regexFind "^[0-9]+" $deadline | atoi | mul $unit }}
  activeDeadlineSeconds: {{ . }}
  {{- end }}
{{- end -}}
