version: 1
name: login-nodes
description: >-
  Compute nodes reach the servers through eight routers, and the login nodes through only one of them.
  'lnetlab assess' finds that router.
nodes:
  cn[01-12]:
    nids: ['10.1.0.[1-12]@o2ib1']
    routes: [{net: o2ib2, gateway: rtr}]
  login[1-2]:
    nids: ['10.1.1.[1-2]@o2ib1']
    routes: [{net: o2ib2, gateway: rtr1}]
  rtr[1-8]: {nids: ['10.1.255.[1-8]@o2ib1', '10.2.255.[1-8]@o2ib2'], forwarding: true}
  oss[1-2]:
    nids: ['10.2.0.[1-2]@o2ib2']
    routes: [{net: o2ib1, gateway: rtr}]
fabric: {bandwidth: 100Gbps}
files: {failover_pairs: [[oss1, oss2]]}
workload:
  - {id: load, at: 5s, op: write, from: [cn, login], to: oss, for: 720s, every: 15s, stagger: 15s}
expect: {verdict: safe, impact: none}
