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

{{/* How many nodes and fabric members the scenario has, as JSON. lnetlab checks the rest of it. */}}
{{- define "lnetlab.sizes" -}}
{{- $scenario := required "give a scenario with --set-file scenario=FILE" .Values.scenario | fromYaml -}}
{{- if not (and (kindIs "map" $scenario.nodes) $scenario.nodes) -}}
{{- fail (printf "the scenario has no nodes; check it with 'lnetlab validate'. %s" (default "" $scenario.Error)) -}}
{{- end -}}
{{- $nodes := 0 -}}
{{- range $name, $node := $scenario.nodes -}}
{{- if not (kindIs "map" $node) -}}
{{- fail (printf "the scenario's node %q has no nid; check it with 'lnetlab validate'" $name) -}}
{{- end -}}
{{- $nodes = add $nodes (default 1 $node.count) -}}
{{- end -}}
{{- $members := kindIs "map" $scenario.fabric | ternary $scenario.fabric dict | dig "members" 1 -}}
{{- dict "nodes" $nodes "members" (int $members) | toJson -}}
{{- end -}}

{{/* A user's value as a string in a command, where Kubernetes would otherwise expand $(NAME). */}}
{{- define "lnetlab.word" -}}
{{- kindIs "string" . | ternary . (toJson .) | replace "$" "$$" | toJson -}}
{{- end -}}

{{- define "lnetlab.conductor" -}}
{{ include "lnetlab.name" . }}-conductor:25520
{{- end -}}

{{/* The start of a Job's pod template. It takes (list $ COMPONENT). */}}
{{- define "lnetlab.pod" -}}
{{- $root := index . 0 -}}
{{- $component := index . 1 -}}
metadata:
  labels:
    {{- include "lnetlab.labels" $root | nindent 4 }}
    app.kubernetes.io/component: {{ $component }}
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
    seccompProfile: {type: RuntimeDefault}
  nodeSelector: {{ toJson $root.Values.nodeSelector }}
  tolerations: {{ toJson $root.Values.tolerations }}
  {{- with $root.Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ toJson . }}
    {{- end }}
  {{- end }}
  volumes:
    - {name: tmp, emptyDir: {}}
    {{- if ne $component "explore" }}
    - name: tls
      secret:
        secretName: {{ default (printf "%s-tls" (include "lnetlab.name" $root)) $root.Values.tls.existingSecret | toJson }}
        defaultMode: 0440
    {{- end }}
    {{- if has $component (list "conductor" "explore") }}
    - {name: results, emptyDir: {}}
    - name: scenario
      configMap: {name: {{ include "lnetlab.name" $root }}-scenario}
    {{- if eq $root.Values.mode "live" }}
    - name: token
      secret: {secretName: {{ include "lnetlab.name" $root }}-token, defaultMode: 0440}
    {{- end }}
  # A finished pod has only its logs left. So this prints the results into its own when lnetlab has ended.
  initContainers:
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
      volumeMounts:
        - {name: results, mountPath: /results, readOnly: true}
    {{- end }}
  containers:
    - name: lnetlab
      {{- include "lnetlab.image" (list $root $component) | nindent 6 }}
      command: [java, {{ range $root.Values.javaOptions }}{{ include "lnetlab.word" . }}, {{ end }}{{ if eq $component "node" }}-Xmx32m, {{ end }}-jar, lnetlab.jar]
      terminationMessagePolicy: FallbackToLogsOnError
      env:
        - name: POD_IP
          valueFrom: {fieldRef: {fieldPath: status.podIP}}
        - name: LNETLAB_JAVA_OPTS
          value: {{ include "lnetlab.word" (join " " $root.Values.javaOptions) }}
        - {name: LNETLAB_ACCESS, value: /tmp/live.json}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        {{- if ne $component "explore" }}
        - {name: tls, mountPath: /tls, readOnly: true}
        {{- end }}
        {{- if has $component (list "conductor" "explore") }}
        - {name: results, mountPath: /results}
        - {name: scenario, mountPath: /scenario, readOnly: true}
        {{- if eq $root.Values.mode "live" }}
        - {name: token, mountPath: /token, readOnly: true}
        {{- end }}
        {{- end }}
      {{- if ne $component "explore" }}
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
image: {{ printf "%s:%v" $root.Values.image.repository (default $root.Chart.AppVersion $root.Values.image.tag) | toJson }}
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

{{/* A Job's head. It takes (list $ COMPONENT). */}}
{{- define "lnetlab.job" -}}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "lnetlab.name" (index . 0) }}-{{ index . 1 }}
  labels:
    {{- include "lnetlab.labels" (index . 0) | nindent 4 }}
    app.kubernetes.io/component: {{ index . 1 }}
{{- end -}}
