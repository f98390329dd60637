nodes:
  client: {nids: [1@kfi], routes: [{net: o2ib, gateway: router}]}
  router: {nids: [9@kfi, 10.2.0.9@o2ib], forwarding: true}
  server: {nids: [10.2.0.1@o2ib], routes: [{net: kfi, gateway: router}]}
workload:
  - {op: put, from: server, to: client, at: 400s, ack: true}
faults:
  - {kind: link-down, nid: 1@kfi, at: 100s, until: 110s}
