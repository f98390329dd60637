version: 1
name: link-returns-as-down
description: >-
  The server's only link is down for ten idle seconds. The server goes on reporting it as DOWN, so
  for about a second after each of its router checks, the router drops what is for it.
driver: 2.17.0
nodes:
  client: {nids: [10.1.0.1@o2ib1], routes: [{net: o2ib2, gateway: router}]}
  router: {nids: [10.1.0.9@o2ib1, 10.2.0.9@o2ib2], forwarding: true}
  server: {nids: [10.2.0.1@o2ib2], routes: [{net: o2ib1, gateway: router}]}
workload:
  - {id: before, at: 5s, op: put, from: client, to: server, size: 256B, ack: true}
  - {id: after-a-check, at: 360500ms, op: put, from: client, to: server, size: 256B, ack: true}
  - {id: after, at: 400s, op: put, from: client, to: server, size: 256B, ack: true}
faults:
  - {kind: link-down, nid: 10.2.0.1@o2ib2, at: 100s, until: 110s}
expect: {operations: {before: 0, after-a-check: {status: ETIMEDOUT, data: untouched}, after: 0}}
