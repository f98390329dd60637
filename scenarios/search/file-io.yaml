version: 1
name: file-io
description: Two clients write one block in turn, with and without their caches, and read it back.
nodes:
  client: {nids: [10.0.1.1@o2ib], count: 2}
  oss: {nids: [10.0.1.11@o2ib]}
workload:
  - {id: first, at: 1s, op: write, from: client-0, to: oss, file: data, mode: buffered}
  - {id: first-sync, at: {op: first, event: ended}, op: fsync, from: client-0, to: oss, file: data}
  - {id: second, at: {op: first-sync, event: ended}, op: write, from: client-0, to: oss, file: data, mode: buffered}
  - {id: second-sync, at: {op: second, event: ended}, op: fsync, from: client-0, to: oss, file: data}
  - {id: read, at: {op: second-sync, event: ended}, op: read, from: client-1, to: oss, file: data}
  - {id: direct, at: {op: read, event: ended}, op: write, from: client-1, to: oss, file: data}
chaos: {max_faults: 3, max_delay: 200s}
expect: {verdict: safe}
