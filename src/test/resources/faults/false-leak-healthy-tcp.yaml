fabric: {latency: 1ms}
nodes:
  client: {nids: [10.1.0.1@tcp], routes: [{net: o2ib, gateway: router}]}
  router: {nids: [10.1.0.9@tcp, 10.2.0.9@o2ib], forwarding: true}
  server: {nids: [10.2.0.1@o2ib], routes: [{net: tcp, gateway: router}]}
workload:
  - {op: put, from: client, to: server, size: 256B, count: 2, every: 10s}
