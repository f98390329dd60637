nodes:
  client: {nids: [10.2.0.1@tcp]}
  server: {nids: [10.1.0.2@o2ib, 10.2.0.2@tcp]}
workload:
  - {op: write, from: client, to: 10.2.0.2@tcp}
  - {op: get, from: client, to: 10.2.0.2@tcp, at: 2000s}
