version: 1
name: two-rails
description: A client with one rail and a server with two exchange PUTs and GETs over TCP.
nodes:
  client: {nids: [10.0.0.1@tcp]}
  server: {nids: [10.0.0.2@tcp, 10.0.0.3@tcp]}
workload:
  - {id: put, op: put, from: client, to: server, size: 256B, ack: true, at: 5s, count: 8, every: 10s}
  - {id: get, op: get, from: server, to: client, at: 10s, count: 4, every: 20s}
chaos: {kinds: [delay, drop, link-down, connection-reset, partition, power-off, pause], max_faults: 2}
expect: {verdict: safe}
