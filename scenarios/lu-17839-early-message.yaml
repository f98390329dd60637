version: 1
name: lu-17839-early-message
description: >-
  The client takes the server's hello request as proof that the server knows it, and sends. The
  server has rebooted meanwhile, and drops the message.
driver: 2.15.61
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: greeting, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: first, at: 10s, op: get, from: client, to: server, size: 1MiB}
faults:
  - {kind: delay, op: greeting, packet: hello-request, arrive_at: 5s}
  - {kind: drop, from: client, until: 6s}
  - {kind: power-off, node: server, at: 1s, until: 2s}
expect:
  verdict: safe
  operations: {first: -110}
  counters: {dropped_messages: 1}
  releases:
    2.15.61: {operations: {first: -110}, counters: {dropped_messages: 1}}
    2.16.0: {counters: {dropped_messages: 0}}
