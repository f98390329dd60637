version: 1
name: lu-20403-keep-peer-on-net-delete
description: >-
  The client deletes the net of the server's primary NID, and still shares another net with it.
  Without keep-peer-on-net-delete, which no release has yet, it forgets the server and every send fails.
nodes:
  client: {nids: [10.0.1.1@tcp1, 10.0.2.1@tcp2]}
  server: {nids: [10.0.1.2@tcp1, 10.0.2.2@tcp2]}
workload:
  - {id: before, at: 0s, op: put, from: client, to: server, size: 256B, ack: true}
  - {id: after, at: 20s, op: put, from: client, to: server, size: 256B, ack: true}
commands:
  - {at: 10s, node: client, run: lnetctl net del --net tcp1}
expect:
  verdict: safe
  operations: {before: 0, after: {status: EHOSTUNREACH, data: untouched}}
