version: 1
name: router-dies
description: >-
  One of two routers loses its power for five minutes. The PUT that was sent to it stalls until its
  route goes down, and is resent through the other. A router check brings the routes back.
nodes:
  client: {nids: [10.0.1.1@o2ib1], routes: [{net: o2ib2, gateway: router-a}, {net: o2ib2, gateway: router-b}]}
  router-a: {nids: [10.0.1.8@o2ib1, 10.0.2.8@o2ib2], forwarding: true}
  router-b: {nids: [10.0.1.9@o2ib1, 10.0.2.9@o2ib2], forwarding: true}
  server: {nids: [10.0.2.1@o2ib2], routes: [{net: o2ib1, gateway: router-a}, {net: o2ib1, gateway: router-b}]}
workload:
  - {id: load, at: 5s, op: put, from: client, to: server, size: 1MiB, ack: true, count: 100, every: 5s}
faults:
  - {kind: power-off, node: router-a, at: 32s, until: 332s}
expect:
  verdict: safe
  counters: {failed: 0, resent_messages: 1, duplicate_messages: 0, forwarded_messages: 200}
  releases: {2.15.8: {counters: {failed: 0}}, 2.16.0: {counters: {failed: 0}}}
