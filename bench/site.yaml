version: 1
name: site
description: >-
  For an hour, 5,000 clients reach 64 servers through 16 routers. Each client writes to each server
  at the start and at the end, and every node checks every router once a minute.
nodes:
  client: {nids: [10.1.0.1@o2ib1], count: 5000, routes: [{net: o2ib2, gateway: router}]}
  router: {nids: [10.1.255.1@o2ib1, 10.2.255.1@o2ib2], count: 16, forwarding: true}
  server: {nids: [10.2.0.1@o2ib2], count: 64, routes: [{net: o2ib1, gateway: router}]}
workload:
  - {op: put, from: client, to: server, size: 1KiB, ack: true, count: 2, every: 3600s}
