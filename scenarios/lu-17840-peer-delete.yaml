version: 1
name: lu-17840-peer-delete
description: >-
  A thread has claimed a deleted peer and is preempted before it removes it. Lookup still finds
  that entry, so a new GET gets the old session key, and a key that a second timeout just freed.
driver: {release: 2.15.61, timeout: 125s}
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: first, at: 10s, op: get, from: server, to: client, size: 1MiB}
  - {id: second, at: 11s, op: get, from: server, to: client, size: 1MiB}
  - {id: third, at: {op: second, event: ended}, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: drop, op: first, packet: write}
  - {kind: preempt, op: first, point: peer-remove, by: 2s}
  - {kind: delay, op: second, packet: write, arrive_at: {op: third, event: posted}}
expect:
  violations: [misdelivery, corruption]
  releases: {2.15.61: violated, 2.16.0: safe, 2.17.0: safe}
