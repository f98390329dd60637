driver: {response_timeout: 10s}
fabric: {links: [{from: client, to: server, latency: 1s}]}
nodes:
  client: {nids: [10.1.0.1@o2ib1], routes: [{net: o2ib2, gateway: router}]}
  router: {nids: [10.1.0.9@o2ib1, 10.2.0.9@o2ib2], forwarding: true}
  server: {nids: [10.2.0.1@o2ib2], routes: [{net: o2ib1, gateway: router}]}
workload: [{op: get, from: client, to: server, at: 5s, count: 2, every: 10s}]
faults: [{kind: power-off, node: server, at: 10s, until: 400s}]
