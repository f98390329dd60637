nodes:
  client: {nids: [10.1.0.1@o2ib1], routes: [{net: o2ib2, gateway: router}]}
  router: {nids: [10.1.0.9@o2ib1, 10.2.0.9@o2ib2]}
  server: {nids: [10.2.0.1@o2ib2], routes: [{net: o2ib1, gateway: router}]}
workload: [{op: get, from: client, to: server, at: 5s}]
chaos: {kinds: [delay, drop]}
