version: 1
name: evicted-write-lands-late
description: >-
  A server's thread stalls between a write's bulk and its commit, and its client is evicted meanwhile.
  The client writes the block again, and syncs. Then the thread goes on, and stores the old data.
driver: 2.17.0
nodes:
  client: {nids: [10.0.1.1@o2ib]}
  oss: {nids: [10.0.1.11@o2ib]}
workload:
  - {id: old, at: 1s, op: write, from: client, to: oss, file: data, size: 4MiB, mode: buffered}
  - {id: new, at: 200s, op: write, from: client, to: oss, file: data, size: 4MiB, mode: buffered}
  - {id: lost, at: 190s, op: fsync, from: client, to: oss, file: data}
  - {id: sync, at: 201s, op: fsync, from: client, to: oss, file: data}
faults:
  - {kind: preempt, op: old, point: store, count: 1, by: 210s}
  - {kind: partition, between: [[client], [oss]], at: 5s, until: 150s}
expect: {violations: [corruption], operations: {lost: EIO, sync: 0}}
