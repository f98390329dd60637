version: 1
name: eviction
description: >-
  A client with dirty data is cut off from its server for three minutes, and is evicted for its silence.
  It finds out only after the repair. Its direct write then fails, and so does its next fsync.
nodes:
  client: {nids: [10.0.1.1@o2ib]}
  mds: {nids: [10.0.1.2@o2ib]}
  oss: {nids: [10.0.1.3@o2ib]}
files: {mds: mds}
workload:
  - {id: cached, at: 1s, op: write, from: client, to: oss, file: results, mode: buffered}
  - {id: direct, at: 15s, op: write, from: client, to: oss, file: log}
  - {id: sync, at: 300s, op: fsync, from: client, to: oss, file: results}
  - {id: again, at: 310s, op: write, from: client, to: oss, file: log}
faults:
  - {kind: partition, between: [[client], [oss]], at: 10s, until: 190s}
expect:
  verdict: safe
  operations: {cached: 0, direct: EIO, sync: EIO, again: 0}
  counters: {evictions: 1}
  releases: {2.15.8: {counters: {evictions: 0}}, 2.16.0: {counters: {evictions: 1}}}
