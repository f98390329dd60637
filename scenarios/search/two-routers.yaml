version: 1
name: two-routers
description: Two clients reach two servers through two routers. One client and one server have two rails.
nodes:
  client-a: {nids: [10.1.0.1@o2ib1, 10.1.0.2@o2ib1], routes: [{net: o2ib2, gateway: [router-a, router-b]}]}
  client-b: {nids: [10.1.0.3@o2ib1], routes: [{net: o2ib2, gateway: [router-a, router-b]}]}
  router-a: {nids: [10.1.0.8@o2ib1, 10.2.0.8@o2ib2], forwarding: true}
  router-b: {nids: [10.1.0.9@o2ib1, 10.2.0.9@o2ib2], forwarding: true}
  server-a: {nids: [10.2.0.1@o2ib2, 10.2.0.2@o2ib2], routes: [{net: o2ib1, gateway: [router-a, router-b]}]}
  server-b: {nids: [10.2.0.3@o2ib2], routes: [{net: o2ib1, gateway: [router-a, router-b]}]}
workload:
  - {id: put, op: put, from: [client-a, client-b], to: [server-a, server-b], size: 256B, ack: true, at: 70s, count: 8, every: 15s}
  - {id: get, op: get, from: [server-a, server-b], to: client-a, at: 75s, count: 8, every: 15s}
chaos: {max_faults: 3}
seed: 2
expect: {verdict: safe}
