name: incident
description: 'Written by lnetlab diagnose: the route to o2ib2 through 10.1.0.8@o2ib1 went down; later the route through 10.1.0.8@o2ib1 came up again. The log gives the NID 10.1.0.8@o2ib1. The settings are the defaults. These are made up: the fault, the workload, 10.0.0.1@o2ib2, 10.0.0.2@o2ib2.'
driver: 2.17.0
nodes:
  observer:
    nids: [10.1.0.20@o2ib1]
    routes:
      - {net: o2ib2, gateway: 10.1.0.8@o2ib1, hops: 1}
  router: {nids: [10.1.0.8@o2ib1, 10.0.0.1@o2ib2], forwarding: true}
  peer:
    nids: [10.0.0.2@o2ib2]
    routes:
      - {net: o2ib1, gateway: 10.0.0.1@o2ib2, hops: 1}
workload:
  - {op: put, from: observer, to: peer, size: 1MiB, count: 26, every: 20s, ack: true}
faults:
  - {kind: power-off, node: router, at: 30s, until: 430s}
