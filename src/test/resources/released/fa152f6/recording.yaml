version: 1
name: imported-site
until: 1200.000066s
driver: 2.17.0
nodes:
  client:
    nids: [10.1.0.20@o2ib1]
    nets: {o2ib1: {peer_credits: 16}}
    routes:
      - {net: o2ib2, gateway: [10.1.0.8@o2ib1, 10.1.0.9@o2ib1], hops: 1}
  server:
    nids: [10.2.0.1@o2ib2]
    routes:
      - {net: o2ib1, gateway: [10.2.0.8@o2ib2, 10.2.0.9@o2ib2], hops: 1}
  router-1: {nids: [10.1.0.8@o2ib1, 10.2.0.8@o2ib2], nets: {o2ib1: {peer_credits: 16}}, forwarding: true}
  router-2: {nids: [10.1.0.9@o2ib1, 10.2.0.9@o2ib2], nets: {o2ib1: {peer_credits: 16}}, forwarding: true}
workload:
  - {id: load-1, at: 5s, op: put, from: client, to: server, count: 60, every: 5s, ack: true}
  - {id: more, at: 115.000078s, op: put, from: client, to: server, count: 5, every: 1s}
commands:
  - {at: 11.308552635s, node: client, run: lnetctl route show}
faults:
  - {kind: power-off, node: router-1, at: 13.241178745s, until: 65.000054s}
  - {kind: link-down, nid: 10.2.0.9@o2ib2, at: 15.061529817s, until: 20.061529817s}
