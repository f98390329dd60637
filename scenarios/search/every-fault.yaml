version: 1
name: every-fault
description: PUTs and GETs, matched and unmatched, under every kind of fault.
driver: 2.17.0
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: get, op: get, from: server, to: client, size: 1MiB, count: 2}
  - {id: put, at: 1s, op: put, from: server, to: client, size: 1MiB, count: 2, ack: true}
  - {id: unmatched-get, at: 2s, op: get, from: server, to: client, size: 1MiB, match: false}
  - {id: unmatched-put, at: 3s, op: put, from: server, to: client, size: 1MiB, match: false}
chaos:
  kinds: [delay, drop, partition, power-off, pause, receive-error, preempt, fail-loc]
  max_faults: 2
expect: {verdict: safe}
