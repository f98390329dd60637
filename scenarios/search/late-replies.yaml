version: 1
name: late-replies
description: A client writes one block twice and reads it back, on a net that may deliver its messages in any order.
nodes:
  client: {nid: 1@kfi}
  oss: {nid: 17@kfi}
files: {checksums: false}
workload:
  - {id: first, op: write, from: client, to: oss, file: data, mode: buffered}
  - {id: first-sync, at: {op: first, event: ended}, op: fsync, from: client, to: oss, file: data}
  - {id: second, at: {op: first-sync, event: ended}, op: write, from: client, to: oss, file: data, mode: buffered}
  - {id: second-sync, at: {op: second, event: ended}, op: fsync, from: client, to: oss, file: data}
  - {id: read, at: {op: second-sync, event: ended}, op: read, from: client, to: oss, file: data}
chaos: {kinds: [delay, preempt], max_faults: 2, max_delay: 60s}
expect: {verdict: safe}
