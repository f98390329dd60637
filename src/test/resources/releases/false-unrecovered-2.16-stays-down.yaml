driver: 2.16.0
nodes:
  client: {nids: [10.1.0.1@o2ib1], routes: [{net: o2ib2, gateway: router}]}
  router: {nids: [10.1.0.9@o2ib1, 10.2.0.9@o2ib2], forwarding: true}
  server: {nids: [10.2.0.1@o2ib2], routes: [{net: o2ib1, gateway: router}]}
workload:
  - {op: put, from: client, to: server, at: 400s, ack: true}
faults:
  - {kind: link-down, nid: 10.2.0.1@o2ib2, at: 100s, until: 110s}
