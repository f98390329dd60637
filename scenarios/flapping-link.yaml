version: 1
name: flapping-link
description: >-
  A link goes down for 70 s in every five minutes, all night, under steady traffic.
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
fabric: {jitter: 5us, bandwidth: 25GB/s}
workload:
  - {id: pull, op: get, from: server, to: client, size: [4KiB, 1MiB], count: 4800, every: 6s}
  - {id: push, op: put, from: client, to: server, size: [256B, 1MiB], ack: true, count: 960, every: 30s}
faults:
  - {kind: partition, between: [[server], [client]], at: 100s, until: 170s, every: 5m}
expect:
  verdict: safe
  counters: {operations: 5760, failed: {min: 96, max: 600}}
