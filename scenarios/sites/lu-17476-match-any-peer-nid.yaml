version: 1
name: lu-17476-match-any-peer-nid
description: >-
  The client posts a buffer for the server's second NID, and discovery then says that the first is
  primary. Without match-any-peer-nid, the server's PUT matches nothing and is lost.
driver: 2.15.61
nodes:
  client:
    nids: [10.0.0.1@o2ib]
    buffers: [{match_bits: 7, from: 10.0.0.3@o2ib}]
  server: {nids: [10.0.0.2@o2ib, 10.0.0.3@o2ib]}
workload:
  - {id: request, at: 0s, op: put, from: client, to: 10.0.0.3@o2ib, size: 256B}
  - {id: reply, at: 1s, op: put, from: server, to: client, size: 256B, match_bits: 7, ack: true}
expect:
  verdict: safe
  operations: {reply: {status: ETIMEDOUT, data: untouched}}
  releases:
    2.15.8: {operations: {reply: {status: 0, data: right}}}
    2.15.61: {operations: {reply: {status: ETIMEDOUT, data: untouched}}}
    2.16.0: {operations: {reply: {status: 0, data: right}}}
