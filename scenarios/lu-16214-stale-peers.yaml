version: 1
name: lu-16214-stale-peers
description: >-
  The claim in LU-17271 that keeping stale peers widened the window. Without keep-stale-peers the
  timeout deletes the peer, and a GET that starts minutes later is safe. With it, that GET still
  has the old tag.
driver: {release: 2.15.57, timeout: 125s}
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: first, at: 10s, op: get, from: server, to: client, size: 1MiB}
  - {id: second, at: {op: first, event: ended, plus: 3m}, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: delay, op: first, packet: write, arrive_at: {op: second, event: posted}}
expect:
  violations: [misdelivery, corruption]
  counters: {peers_deleted: 0}
  releases: {2.15.57: violated, 2.15.60: violated, 2.15.61: safe, 2.16.0: safe, 2.17.0: safe}
