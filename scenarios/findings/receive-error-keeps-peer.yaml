version: 1
name: receive-error-keeps-peer
description: >-
  A tagged receive fails in WAIT_TAG_COMP while the write is on its way. That row frees the key
  and keeps the peer, so the next GET has the same tag.
driver: 2.17.0
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: first, op: get, from: server, to: client, size: 1MiB}
  - {id: second, at: {op: first, event: ended}, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: receive-error, op: first, at: {op: first, event: answered}}
expect: {violations: [misdelivery, corruption], operations: {second: {status: 0, data: wrong}}}
