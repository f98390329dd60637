version: 1
name: lu-16995-data-after-tx-fail
description: >-
  The request is reported as failed, and then its data beats the cancel. FAIL has no case for
  that.
driver: 2.15.57
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: first, at: 10s, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: drop, op: first, packet: get-request, stage: ack, errno: ETIMEDOUT, fail_at: 20s}
  - {kind: delay, op: first, packet: write, arrive_at: {op: first, event: failed, plus: 100us}}
expect:
  violations: [lbug]
  releases: {2.15.57: violated, 2.15.60: safe, 2.15.61: safe, 2.16.0: safe, 2.17.0: safe}
