version: 1
name: one-router
description: A client reaches two servers through one router. The first server has two rails.
nodes:
  client: {nids: [10.1.0.1@o2ib1], routes: [{net: o2ib2, gateway: router}]}
  router: {nids: [10.1.0.9@o2ib1, 10.2.0.9@o2ib2], forwarding: true}
  server-a: {nids: [10.2.0.1@o2ib2, 10.2.0.2@o2ib2], routes: [{net: o2ib1, gateway: router}]}
  server-b: {nids: [10.2.0.3@o2ib2], routes: [{net: o2ib1, gateway: router}]}
workload:
  - {id: put, op: put, from: client, to: [server-a, server-b], size: 256B, ack: true, at: 10s, count: 20, every: 15s}
chaos: {kinds: [delay, drop, link-down, connection-reset, partition, power-off, pause], max_faults: 2}
expect: {verdict: safe}
