nodes:
  client: {nids: [10.1.0.1@o2ib1], count: 500, routes: [{net: o2ib2, gateway: router}]}
  router: {nids: [10.1.250.1@o2ib1, 10.2.250.1@o2ib2], count: 4, forwarding: true}
  server: {nids: [10.2.0.1@o2ib2], count: 4, routes: [{net: o2ib1, gateway: router}]}
workload:
  - {op: write, from: client, to: server-0, at: 5s, count: 2}
faults: [{kind: link-down, nid: 10.2.0.2@o2ib2, at: 100s, until: 110s}]
