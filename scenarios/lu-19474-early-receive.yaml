version: 1
name: lu-19474-early-receive
description: >-
  A client reboots, and the server's next request finds a peer that is new. Without the fix the
  client drops it, and the server waits a whole timeout.
driver: 2.16.0
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: first, at: 20s, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: power-off, node: client, at: 10s, until: 11s}
expect:
  verdict: safe
  operations: {first: -110}
  releases:
    2.16.0: {operations: {first: -110}, counters: {dropped_messages: 1}}
    2.17.0: {operations: {first: {status: 0, data: right}}, counters: {dropped_messages: 0}}
