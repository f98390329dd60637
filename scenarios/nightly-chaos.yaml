version: 1
name: nightly-chaos
description: Four clients send to a server, while pauses, partitions and delays are drawn from the seed.
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi, count: 4}
workload:
  - {id: load, op: put, from: client, to: server, ack: true, count: 20, every: 10s}
chaos: {kinds: [pause, partition, delay], max_faults: 3, max_delay: 90s}
expect: {verdict: safe}
