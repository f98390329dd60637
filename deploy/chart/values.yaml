# The scenario's text. Give it with --set-file scenario=FILE.
scenario: ""

# run: runs it once. live: holds it for `lnetlab ctl`. explore: searches it in shards.
mode: run

# More arguments for the conductor or for explore, such as [--driver, 2.16.0].
# They must not change the number of nodes or fabric members.
args: []

# How long a pod may be silent before the run fails. It may take ten times that to start.
patience: 30s

live:
  speed: 1

explore:
  # In all, over every shard.
  runs: 10000
  shards: 4
  # How many shards run at once. 0 is all.
  parallelism: 0

image:
  repository: localhost/lnetlab
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

tls:
  # A Secret with ca.crt, tls.crt and tls.key. Without one, the chart makes a CA for this release.
  existingSecret: ""

networkPolicy:
  enabled: true
  # The ports on which fabric pods may reach the Kubernetes API.
  apiServerPorts: [443, 6443]

# For every JVM. -XX:TieredStopAtLevel=1 makes short runs start sooner.
javaOptions: []

resources:
  conductor:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}
  fabric:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}
  # A node's pod holds two JVMs: the node, and the small one that restarts it.
  node:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}
  explore:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 2Gi}
  results:
    requests: {cpu: 10m, memory: 64Mi}
    limits: {memory: 256Mi}

nodeSelector: {}
tolerations: []
