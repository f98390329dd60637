version: 1
name: rail-is-never-pinged
description: >-
  One of the client's two links is down for a while. The server behind the router takes 100 from
  that rail's health, and never pings it, since it has never heard from it directly.
driver: 2.17.0
nodes:
  client: {nids: [10.1.0.1@o2ib1, 10.1.0.2@o2ib1], routes: [{net: o2ib2, gateway: router}]}
  router: {nids: [10.1.0.9@o2ib1, 10.2.0.9@o2ib2], forwarding: true}
  server: {nids: [10.2.0.1@o2ib2], routes: [{net: o2ib1, gateway: router}]}
workload:
  - {id: before, at: 5s, op: put, from: client, to: server, size: 256B, ack: true}
faults:
  - {kind: link-down, nid: 10.1.0.1@o2ib1, at: 100s, until: 110s}
expect: {violations: [unrecovered]}
