version: 1
name: multi-rail
description: PUTs, GETs and file writes on one net, where the client and one of two servers have two rails.
nodes:
  client: {nids: [10.1.0.1@o2ib1, 10.1.0.2@o2ib1]}
  server-a: {nids: [10.1.0.3@o2ib1, 10.1.0.4@o2ib1]}
  server-b: {nids: [10.1.0.5@o2ib1]}
workload:
  - {id: put, op: put, from: client, to: [server-a, server-b], size: 1MiB, ack: true, at: 5s, count: 4, every: 20s}
  - {id: get, op: get, from: server-a, to: client, size: 1MiB, at: 10s, count: 4, concurrency: 2}
  - {id: write, op: write, from: client, to: server-a, size: 1MiB, at: 30s, count: 2}
chaos: {max_faults: 3}
expect: {verdict: safe}
