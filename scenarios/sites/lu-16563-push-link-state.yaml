version: 1
name: lu-16563-push-link-state
description: >-
  One of the server's two links goes down. Without push-link-state the client does not hear of it,
  and sends to that interface until a send fails.
driver: 2.15.8
nodes:
  client: {nids: [10.0.0.1@tcp]}
  server: {nids: [10.0.0.2@tcp, 10.0.0.3@tcp]}
workload:
  - {id: warm-up, at: 0s, op: put, from: client, to: server, size: 256B, ack: true, count: 4}
  - {id: load, at: 11s, op: put, from: client, to: server, size: 256B, ack: true, count: 6, every: 1s}
faults:
  - {kind: link-down, nid: 10.0.0.2@tcp, at: 10s, until: 300s}
expect:
  verdict: safe
  counters: {failed: 3}
  releases:
    2.15.8: {counters: {failed: 3}}
    2.16.0: {counters: {failed: 0}}
