version: 1
name: lu-16989-tx-fail-after-data
description: >-
  The data lands, and then the request is reported as failed. WAIT_SEND_COMP has no case for that.
driver: 2.15.57
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: first, at: 10s, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: drop, op: first, packet: get-request, stage: ack, errno: ETIMEDOUT}
expect:
  violations: [lbug]
  releases: {2.15.57: violated, 2.15.60: safe, 2.15.61: safe, 2.16.0: safe, 2.17.0: safe}
