version: 1
name: lu-17270-early-status
description: >-
  ENODATA arrives before the request is acknowledged, and the GET reports success with no data.
driver: 2.15.60
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: first, at: 10s, op: get, from: server, to: client, size: 1MiB, match: false}
faults:
  - {kind: delay, op: first, packet: get-request, stage: ack, by: 1s}
expect:
  violations: [corruption]
  operations: {first: {status: 0, data: untouched}}
  releases:
    2.15.60: violated
    2.15.61: {verdict: safe, operations: {first: ENODATA}}
