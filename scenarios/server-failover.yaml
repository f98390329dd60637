version: 1
name: server-failover
description: >-
  A server loses its power in the middle of a burst from 64 clients. They time out, fail over to
  its partner, which shares the stored objects, and later read back every block.
nodes:
  primary: {nid: 1001@kfi, endpoints: 4}
  partner: {nid: 1002@kfi, endpoints: 4}
  client: {nid: 1@kfi, count: 64}
fabric: {bandwidth: 25GB/s, jitter: 2us}
files: {timeout: 30s, checksums: true}
workload:
  - {id: save, op: write, from: client, to: primary, failover: partner, file: checkpoint, size: 1MiB, count: 50, concurrency: 4}
  - {id: check, at: 5m, op: read, from: client, to: primary, failover: partner, file: checkpoint, size: 1MiB, count: 50, concurrency: 4}
faults:
  - {kind: power-off, node: primary, at: 50ms}
expect:
  verdict: safe
  counters: {succeeded: 6400, resends: {min: 64}}
