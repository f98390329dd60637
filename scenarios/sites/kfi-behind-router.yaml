version: 1
name: kfi-behind-router
description: >-
  A client on Slingshot writes and reads a file on each of two InfiniBand servers. Every request,
  bulk transfer and reply crosses the router, between kfilnd and o2iblnd.
payload: bytes
nodes:
  client: {nids: [1@kfi, 2@kfi], routes: [{net: o2ib1, gateway: router}]}
  router: {nids: [9@kfi, 10.0.1.9@o2ib1], forwarding: true}
  server: {nids: [10.0.1.1@o2ib1], count: 2, routes: [{net: kfi, gateway: router}]}
workload:
  - {id: write, at: 5s, op: write, from: client, to: server, file: data, size: 64KiB, count: 2}
  - {id: read, at: 10s, op: read, from: client, to: server, file: data, size: 64KiB, count: 2}
expect:
  verdict: safe
  counters: {succeeded: 8, resends: 0, forwarded_messages: 32}
  releases: {2.15.60: safe, 2.16.0: safe, 2.17.0: safe}
