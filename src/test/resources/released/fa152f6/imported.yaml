# Written by lnetlab import. The fabric has lnetlab's default latency, and no limit on bandwidth.
version: 1
name: imported-site
# Made up: the release, which no file states. The default timeouts depend on it.
driver: 2.17.0
nodes:
  # From scenarios/import/client.conf.
  client:
    nids: [10.1.0.20@o2ib1]
    nets: {o2ib1: {peer_credits: 16}}
    routes:
      - {net: o2ib2, gateway: [10.1.0.8@o2ib1, 10.1.0.9@o2ib1], hops: 1}
  # From scenarios/import/server.conf.
  server:
    nids: [10.2.0.1@o2ib2]
    routes:
      - {net: o2ib1, gateway: [10.2.0.8@o2ib2, 10.2.0.9@o2ib2], hops: 1}
  # Made up: the gateway 10.1.0.8@o2ib1.
  # It is taken to be the gateway 10.2.0.8@o2ib2 too.
  router-1: {nids: [10.1.0.8@o2ib1, 10.2.0.8@o2ib2], forwarding: true, nets: {o2ib1: {peer_credits: 16}}}
  # Made up: the gateway 10.1.0.9@o2ib1.
  # It is taken to be the gateway 10.2.0.9@o2ib2 too.
  router-2: {nids: [10.1.0.9@o2ib1, 10.2.0.9@o2ib2], forwarding: true, nets: {o2ib1: {peer_credits: 16}}}
# Made up: five minutes of PUTs of 1 MiB, each with an ACK.
workload:
  - {id: load-1, op: put, from: client, to: server, ack: true, at: 5s, count: 60, every: 5s}
# To lose a router, add: --set 'faults=[{kind: power-off, node: router-1, at: 62s, until: 242s}]'
