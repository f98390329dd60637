version: 1
name: allocation-race
description: >-
  The second half of LU-17271. One thread takes the peer and is preempted. Another times out,
  deletes that peer and frees its key. The first takes that key with the old session key, so
  purge-peer alone is not enough.
driver: {release: 2.15.60, with: [purge-peer], timeout: 125s}
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: first, at: 10s, op: get, from: server, to: client, size: 1MiB}
  - {id: second, at: {op: first, event: timed-out}, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: delay, op: first, packet: write, arrive_at: {op: second, event: posted}}
  - {kind: preempt, op: second, point: allocate, until: {op: first, event: ended}}
expect:
  violations: [misdelivery, corruption]
  operations: {first: -110, second: {status: 0, data: wrong}}
  releases: {2.15.57: violated, 2.15.60: violated, 2.15.61: safe, 2.16.0: safe, 2.17.0: safe}
