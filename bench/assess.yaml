# What import writes for 400 clients, 8 routers and 16 servers.
version: 1
name: assessed-site
driver: 2.17.0
nodes:
  cn[001-400]:
    nids: ['10.1.[0-1].[1-200]@o2ib1']
    routes:
      - {net: o2ib2, gateway: '10.1.255.[1-8]@o2ib1', hops: 1}
  rtr[1-8]: {nids: ['10.1.255.[1-8]@o2ib1', '10.2.255.[1-8]@o2ib2'], forwarding: true}
  oss[01-16]:
    nids: ['10.2.0.[1-16]@o2ib2']
    routes:
      - {net: o2ib1, gateway: '10.2.255.[1-8]@o2ib2', hops: 1}
fabric: {bandwidth: 100Gbps}
workload:
  - {id: load, at: 5s, op: write, from: 'cn[001-400]', to: 'oss[01-16]', for: 720s, every: 240s, stagger: 240s}
