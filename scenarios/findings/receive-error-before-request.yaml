version: 1
name: receive-error-before-request
description: >-
  The request's post returns -EAGAIN, and the tagged receive fails while it waits for replay.
  TAGGED_RECV_POSTED has no case for that.
driver: 2.17.0
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, op: put, from: server, to: client, size: 256B}
  - {id: first, at: 2s, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: fail-loc, node: server, fail_loc: FAIL_SEND_EAGAIN, at: 1s, until: 3s}
  - {kind: receive-error, op: first, at: {op: first, event: started}}
expect: {violations: [lbug]}
