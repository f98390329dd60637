version: 1
name: status-after-timeout
description: >-
  ENODATA arrives after the timeout and before the cancel takes effect. WAIT_TIMEOUT_TAG_COMP
  drops its status, and the GET reports success with no data.
driver: 2.17.0
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: first, op: get, from: server, to: client, size: 1MiB, match: false}
faults:
  - {kind: delay, op: first, packet: tagged-send, arrive_at: {op: first, event: timed-out}}
expect: {violations: [corruption], operations: {first: {status: 0, data: untouched}}}
