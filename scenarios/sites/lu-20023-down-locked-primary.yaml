version: 1
name: lu-20023-down-locked-primary
description: >-
  File I/O locks the server's primary NID on the client, and the server then removes that interface.
  Without down-locked-primary, which no release has yet, the client still sends to it.
nodes:
  client: {nids: [10.0.0.1@o2ib]}
  server: {nids: [10.0.0.2@o2ib, 10.0.0.3@o2ib]}
workload:
  - {id: mount, at: 0s, op: write, from: client, to: server, size: 4KiB}
  - {id: load, at: 11s, op: put, from: client, to: server, size: 256B, ack: true, count: 4, every: 1s}
commands:
  - {at: 10s, node: server, run: lnetctl net del --net o2ib --nid 10.0.0.2@o2ib}
expect:
  verdict: safe
  counters: {failed: 1}
