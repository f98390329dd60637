nodes:
  a: {nids: [10.1.0.1@o2ib1], routes: [{net: o2ib2, gateway: r1}, {net: o2ib3, gateway: r1}]}
  r1: {nids: [10.1.0.9@o2ib1, 10.2.0.8@o2ib2], forwarding: true, routes: [{net: o2ib3, gateway: r2}]}
  r2: {nids: [10.2.0.9@o2ib2, 10.3.0.9@o2ib3], forwarding: true, routes: [{net: o2ib1, gateway: r1}]}
  b: {nids: [10.3.0.1@o2ib3], routes: [{net: o2ib2, gateway: r2}, {net: o2ib1, gateway: r2}]}
workload:
  - {op: put, from: b, to: a, at: 5s, ack: true}
faults:
  - {kind: power-off, node: b, at: 10s, until: 200s}
