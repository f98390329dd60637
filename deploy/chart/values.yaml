# The scenario's text. Give it with --set-file scenario=FILE.
scenario: ""
# Or, for one that is too large for Helm, its path on the volume results.existingClaim.
scenarioFile: ""

# run: runs it once. live: holds it for `lnetlab ctl`. explore, sweep and assess: those commands, in shards.
mode: run

# More arguments for the conductor or for each shard, such as [--driver, 2.16.0].
args: []

# The pods of a run or a live cluster. 0 counts them in the scenario. Give them if args change them.
pods:
  nodes: 0
  fabric: 0

# When Kubernetes ends the Jobs, as in 90s, 30m, 12h or 2d. 0 is never. Default: 7d, but never if live.
deadline: ""

results:
  # A PersistentVolumeClaim that keeps every file, in a folder with the name of the pod that wrote it.
  existingClaim: ""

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

sweep:
  # As --seeds, such as 1-200. Default: the scenario's own seed.
  seeds: ""
  # As --vary, such as ["driver.release=2.16.0,2.17.0"].
  vary: []
  shards: 4
  parallelism: 0

assess:
  # As --outage and --tolerate.
  outages: [30s, 10m]
  tolerate: failed
  shards: 4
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
  sweep:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 2Gi}
  assess:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 3Gi}
  results:
    requests: {cpu: 10m, memory: 64Mi}
    limits: {memory: 256Mi}

nodeSelector: {}
tolerations: []
