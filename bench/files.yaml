version: 1
name: files
description: >-
  For ten minutes, 1,000 clients keep 16 servers in use through 8 routers. Each client writes to each
  server at the start and near the end, and its lock keeps it pinging that server in between.
until: 10m
nodes:
  client: {nids: [10.1.0.1@o2ib1], count: 1000, routes: [{net: o2ib2, gateway: router}]}
  router: {nids: [10.1.255.1@o2ib1, 10.2.255.1@o2ib2], count: 8, forwarding: true}
  server: {nids: [10.2.0.1@o2ib2], count: 16, routes: [{net: o2ib1, gateway: router}]}
workload:
  - {op: write, from: client, to: server, mode: buffered, count: 2, every: 550s}
