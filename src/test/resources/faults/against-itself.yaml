version: 1
name: mr-forwarding
nodes:
  client: {nids: [10.0.1.1@o2ib1], routes: [{net: o2ib2, gateway: router}]}
  router: {nids: [10.0.1.9@o2ib1, 10.0.2.9@o2ib2], forwarding: true}
  server: {nids: [10.0.2.1@o2ib2, 10.0.2.2@o2ib2], routes: [{net: o2ib1, gateway: router}]}
workload:
  - {id: load, at: 10s, op: put, from: client, to: server, size: 256B, ack: true, count: 8, every: 20s}
chaos: {max_faults: 2}
