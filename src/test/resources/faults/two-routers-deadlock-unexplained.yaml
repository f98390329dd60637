nodes:
  a: {nids: [10.1.0.1@o2ib1], routes: [{net: o2ib2, gateway: r1}, {net: o2ib3, gateway: r1}]}
  r1: {nids: [10.1.0.9@o2ib1, 10.2.0.8@o2ib2], forwarding: true, routes: [{net: o2ib3, gateway: r2}]}
  r2: {nids: [10.2.0.9@o2ib2, 10.3.0.9@o2ib3], forwarding: true, routes: [{net: o2ib1, gateway: r1}]}
  b: {nids: [10.3.0.1@o2ib3], routes: [{net: o2ib2, gateway: r2}, {net: o2ib1, gateway: r2}]}
workload:
  - {id: ab, at: 5s, op: put, ack: true, from: a, to: b, count: 8, concurrency: 8}
  - {id: ba, at: 5s, op: put, ack: true, from: b, to: a, count: 8, concurrency: 8}
