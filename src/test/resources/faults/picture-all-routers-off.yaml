version: 1
name: picture-all-routers-off
driver: 2.15.8
nodes:
  cn: {count: 16, nids: [10.1.0.1@o2ib1], routes: [{net: o2ib2, gateway: rtr}]}
  rtr: {count: 8, nids: [10.1.255.1@o2ib1, 10.2.255.1@o2ib2, 10.3.255.1@tcp], forwarding: true}
  oss: {count: 2, nids: [10.2.0.1@o2ib2], routes: [{net: o2ib1, gateway: rtr}, {net: tcp, gateway: [rtr-0, rtr-1]}]}
  login: {count: 4, nids: [10.3.0.1@tcp], routes: [{net: o2ib2, gateway: [rtr-0, rtr-1]}]}
workload:
  - {id: a, op: write, from: cn, to: oss, at: 10s, count: 6, every: 60s}
  - {id: l, op: read, from: login, to: oss-0, at: 10s, count: 30, every: 10s}
faults:
  - {kind: power-off, node: [rtr-0, rtr-1], at: 62s, until: 242s}
