{{/*
How many nodes and fabric members the scenario has, as JSON. The conductor checks both.

Helm's YAML is not lnetlab's. It takes 010 for eight and both y and on for true, and lets a merge
replace a mapping's own keys. So a mark in front of such words keeps them text, and merges are done
here.
*/}}
{{- define "lnetlab.sizes" -}}
{{- $nodes := int (.Values.pods).nodes -}}
{{- $members := int (.Values.pods).fabric -}}
{{- if not (and $nodes $members) -}}
  {{- $text := required "give a scenario with --set-file scenario=FILE, or with scenarioFile give pods.nodes and pods.fabric" .Values.scenario -}}
  {{- if not (contains "\x00" $text) -}}
    {{- $text = $text | trimPrefix "\ufeff" | replace "\u00a0" " " -}}
    {{- $text = regexReplaceAll "(?m)^(```\\w*|%.*)" $text "" -}}
    {{- if hasPrefix "{" (trim $text) }}{{ $text = replace "\t" " " $text }}{{ end -}}
    {{- $text = regexReplaceAll "(?i)(^|[\\s\\[{,])((?:y|n|yes|no|on|off|true|false|null)\\b|[-+.]?[0-9])" $text "${1}§${2}" -}}
    {{- $pieces := list -}}
    {{- range $i, $piece := splitList "<<" $text -}}
      {{- $pieces = append $pieces (ternary $piece (printf "§merge%07d%s" $i $piece) (eq $i 0)) -}}
    {{- end -}}
    {{- $text = join "" $pieces -}}
  {{- end -}}
  {{- $scenario := dict -}}
  {{- $groups := dict -}}
  {{- $fabric := dict -}}
  {{- include "lnetlab.merge" (list $scenario (fromYaml $text)) -}}
  {{- include "lnetlab.merge" (list $groups $scenario.nodes) -}}
  {{- include "lnetlab.merge" (list $fabric $scenario.fabric) -}}
  {{- if not $groups -}}
    {{- fail (printf "the chart finds no nodes in the scenario. If 'lnetlab validate' accepts it, give their number and the fabric's with --set pods.nodes=N,pods.fabric=M. %s" (default "" $scenario.Error)) -}}
  {{- end -}}
  {{- if not $nodes -}}
    {{- range $name, $_ := $groups -}}
      {{- $group := dict -}}
      {{- include "lnetlab.merge" (list $group .) -}}
      {{- $nodes = add $nodes (hasKey $group "count" | ternary (include "lnetlab.count" $group.count) (include "lnetlab.listed" (replace "§" "" $name))) -}}
    {{- end -}}
  {{- end -}}
  {{- $members = default (include "lnetlab.count" $fabric.members | int) $members -}}
{{- end -}}
{{- dict "nodes" $nodes "members" $members | toJson -}}
{{- end -}}

{{/* Gives a dict the keys that it lacks from a mapping, and then from what that merges. It takes (list DICT MAPPING). */}}
{{- define "lnetlab.merge" -}}
{{- $into := index . 0 -}}
{{- $from := index . 1 -}}
{{- if kindIs "slice" $from -}}
  {{- range $from }}{{ include "lnetlab.merge" (list $into .) }}{{ end -}}
{{- else if kindIs "map" $from -}}
  {{- $merged := list -}}
  {{- range $key, $value := $from -}}
    {{- if hasPrefix "§merge" $key -}}
      {{- $merged = append $merged $value -}}
    {{- else if not (hasKey $into $key) -}}
      {{- $_ := set $into $key $value -}}
    {{- end -}}
  {{- end -}}
  {{- include "lnetlab.merge" (list $into $merged) -}}
{{- end -}}
{{- end -}}

{{/* A count in decimal or hex. For anything else it is 1, and lnetlab says what is wrong. */}}
{{- define "lnetlab.count" -}}
{{- $digits := regexReplaceAll "[§+_\\s]" (toString .) "" -}}
{{- max 1 (hasPrefix "0x" (lower $digits) | ternary (int $digits) (atoi $digits)) -}}
{{- end -}}

{{/*
Adds the scenario's parts to a dict, under the names of their ConfigMaps. One of those holds 1 MiB,
which is 250,000 characters at worst. It takes (list $ DICT).
*/}}
{{- define "lnetlab.parts" -}}
{{- $root := index . 0 -}}
{{- $parts := index . 1 -}}
{{- $text := $root.Values.scenario -}}
{{- $name := printf "%s-scenario" (include "lnetlab.name" $root) -}}
{{- if $root.Values.scenarioFile -}}
  {{- if or $text (not ($root.Values.results).existingClaim) -}}
    {{- fail "scenarioFile is a path on the volume results.existingClaim; give that too, and no scenario" -}}
  {{- end -}}
{{- else if not $text -}}
  {{- fail "give a scenario with --set-file scenario=FILE" -}}
{{- else if gt (len $text) 4194304 -}}
  {{- fail "the scenario is larger than the limit of 4 MiB; use count and groups in place of long lists" -}}
{{- else if le (len $text) 1000000 -}}
  {{- $_ := set $parts $name $text -}}
{{- else if contains "\x00" $text -}}
  {{- fail "a scenario of this size must be UTF-8 text; save the file as UTF-8" -}}
{{- else -}}
  {{- range $i, $pieces := regexFindAll "(?s).{1,1000}" $text -1 | chunk 250 -}}
    {{- $_ := set $parts (printf "%s-%02d" $name $i) (join "" $pieces) -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/* How many nodes a name such as cn[001-400],login[1-2] lists. Any other name is one node. */}}
{{- define "lnetlab.listed" -}}
{{- $all := 0 -}}
{{- $listing := regexMatch "\\[[0-9]+[-,][0-9,/-]+\\]" . -}}
{{- if and $listing (regexMatch "[!&^/]" .) -}}
  {{- fail (printf "the chart cannot count the nodes of %s; give the number of all nodes with --set pods.nodes=N" .) -}}
{{- end -}}
{{- range ternary (regexFindAll "([^,\\[]|\\[[^\\]]*\\])+" . -1) (list "one") $listing -}}
  {{- $product := 1 -}}
  {{- range regexFindAll "\\[[^\\]]*\\]" . -1 -}}
    {{- $sum := 0 -}}
    {{- range regexFindAll "[0-9]+(-[0-9]+)?" . -1 -}}
      {{- $ends := splitList "-" . -}}
      {{- $sum = sub (last $ends | atoi) (first $ends | atoi) | add $sum 1 -}}
    {{- end -}}
    {{- $product = mul $product $sum -}}
  {{- end -}}
  {{- $all = add $all $product -}}
{{- end -}}
{{- $all -}}
{{- end -}}
