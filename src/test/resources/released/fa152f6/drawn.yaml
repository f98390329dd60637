version: 1
name: lu-17271
description: The rolling window of LU-17271, at the ticket's times. Another server is powered off, and the fabric holds two of the client's responses for minutes. The server times out and posts the same tag again, and each late response completes a later transfer.
seed: 3
payload: bytes
driver: {release: 2.15.60, with: [early-status], timeout: 125s}
nodes:
  server: {nid: 17@kfi}
  other-server: {nid: 18@kfi}
  client: {nid: 1@kfi}
fabric: {members: 2}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: other-warm-up, at: 0s, op: put, from: other-server, to: client, size: 256B}
  - {id: first, at: 385.66s, op: get, from: server, to: client, size: 1MiB}
  - {id: second, at: 692.73s, op: get, from: server, to: client, size: 1MiB, match: false}
  - {id: third, at: 871.116s, op: get, from: server, to: client, size: 1MiB}
  - {id: fourth, at: 871.8285s, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: power-off, node: other-server, at: 254s}
  - {kind: delay, op: first, packet: write, arrive_at: 871.828s}
  - {kind: delay, op: second, packet: tagged-send, arrive_at: 871.83s}
  - {kind: delay, op: third, packet: write, arrive_at: 872s}
  - {kind: delay, op: fourth, packet: write, arrive_at: 873s}
  - {kind: pause, node: server, at: 12.518us, until: 660.614104518s}
  - {kind: preempt, op: fourth, point: allocate, count: 1, by: 360.16993s}
