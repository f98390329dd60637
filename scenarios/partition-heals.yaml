version: 1
name: partition-heals
description: >-
  A partition that heals within the fabric's retry timeout only delays a transfer. One that lasts
  longer fails it, and the next transfer starts with a hello.
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: delayed, at: 15s, op: get, from: server, to: client, size: 1MiB}
  - {id: cut-off, at: 110s, op: get, from: server, to: client, size: 1MiB}
  - {id: afterwards, at: 210s, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: partition, between: [[server], [client]], at: 10s, until: 40s}
  - {kind: partition, between: [[server], [client]], at: 100s, until: 200s}
expect:
  verdict: safe
  operations:
    delayed: {status: 0, data: right}
    cut-off: {status: EHOSTUNREACH, data: untouched, health: REMOTE_ERROR}
    afterwards: {status: 0, data: right}
