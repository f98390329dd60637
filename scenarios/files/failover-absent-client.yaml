version: 1
name: failover-absent-client
description: >-
  A server loses its power with writes that are not yet on disk, and so does one of its three clients.
  The partner mounts the target, and everyone waits out the whole recovery window for the absent client.
nodes:
  client: {nids: [10.0.1.1@o2ib], count: 3}
  primary: {nids: [10.0.1.11@o2ib]}
  partner: {nids: [10.0.1.12@o2ib]}
workload:
  - {id: save, at: 10s, op: write, from: client, to: primary, failover: partner, size: 4MiB, mode: buffered, count: 2}
  - {id: kept, at: 11s, op: write, from: client-0, to: primary, file: results, size: 4MiB, mode: buffered}
  - {id: sync, at: 13s, op: fsync, from: client-0, to: primary, file: results}
  - {id: check, at: 400s, op: read, from: client-1, to: primary, file: results, size: 4MiB}
faults:
  - {kind: power-off, node: [primary, client-2], at: 12s}
expect:
  verdict: safe
  operations: {sync: 0, check: {status: 0, data: right}}
  counters: {evictions: 1, failed: 0}
