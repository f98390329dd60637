version: 1
name: routed
description: One 1 MiB GET after another, from two rails through either of two routers to two rails.
nodes:
  server:
    nids: [1@kfi, 2@kfi]
    routes: [{net: kfi1, gateway: first}, {net: kfi1, gateway: second}]
  first: {nids: [11@kfi, 12@kfi, 11@kfi1, 12@kfi1], forwarding: true}
  second: {nids: [21@kfi, 22@kfi, 21@kfi1, 22@kfi1], forwarding: true}
  client:
    nids: [1@kfi1, 2@kfi1]
    routes: [{net: kfi, gateway: first}, {net: kfi, gateway: second}]
fabric: {latency: 2us, bandwidth: 25GB/s}
workload:
  - {op: get, from: server, to: client, size: 1MiB, count: 131072, at: 5s}
