version: 1
name: lu-17841-late-request
description: >-
  The client gets to a request only after the server has timed out and sent a new hello. It
  builds the tag from the new session key, so its write lands in the next GET.
driver: {release: 2.15.61, timeout: 125s}
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: first, at: 10s, op: get, from: server, to: client, size: 1MiB}
  - {id: second, at: {op: first, event: ended, plus: 5s}, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: delay, op: first, packet: get-request, stage: receive, arrive_at: {op: second, event: posted}}
  - {kind: delay, op: second, packet: write, by: 1s}
expect:
  violations: [misdelivery, corruption]
  releases: {2.15.60: violated, 2.15.61: violated, 2.16.0: safe, 2.17.0: safe}
