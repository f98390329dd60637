version: 1
name: lu-17855-notify-sets-status
description: >-
  A server loses its power. Without notify-sets-status the router keeps trying to reach it, and those
  messages hold all the client's buffer credits, so a write to another server times out behind them.
driver: 2.15.61
nodes:
  client: {nids: [10.0.1.1@o2ib1], routes: [{net: o2ib2, gateway: router}]}
  router: {nids: [10.0.1.9@o2ib1, 10.0.2.9@o2ib2], forwarding: true}
  dead: {nids: [10.0.2.1@o2ib2], routes: [{net: o2ib1, gateway: router}]}
  alive: {nids: [10.0.2.2@o2ib2], routes: [{net: o2ib1, gateway: router}]}
workload:
  - {id: warm-up, at: 5s, op: put, from: client, to: [dead, alive], size: 256B, count: 1}
  - {id: first, at: 11s, op: put, from: client, to: dead, size: 256B}
  - {id: flood, at: 120s, op: put, from: client, to: dead, size: 256B, count: 12, concurrency: 12}
  - {id: bystander, at: 120.1s, op: write, from: client, to: alive, size: 4KiB}
faults:
  - {kind: power-off, node: dead, at: 10s}
expect:
  verdict: safe
  operations: {bystander: 0}
  counters: {rpc_timeouts: {min: 1}}
  releases:
    2.15.8: {counters: {rpc_timeouts: 0}}
    2.15.61: {counters: {rpc_timeouts: {min: 1}}}
    2.16.0: {counters: {rpc_timeouts: 0}}
