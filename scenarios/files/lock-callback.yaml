version: 1
name: lock-callback
description: >-
  A client holds the lock on a file, and can still send, but never gets the server's callback.
  Another client waits for that lock until the holder is evicted.
nodes:
  holder: {nids: [10.0.1.1@tcp]}
  waiter: {nids: [10.0.1.2@tcp]}
  oss: {nids: [10.0.1.3@tcp]}
workload:
  - {id: hold, at: 1s, op: write, from: holder, to: oss, file: shared, mode: buffered}
  - {id: want, at: 10s, op: write, from: waiter, to: oss, file: shared, mode: buffered}
  - {id: more, at: 160s, op: write, from: holder, to: oss, file: shared, block: 1, mode: buffered}
  - {id: sync, at: 250s, op: fsync, from: holder, to: oss, file: shared}
commands:
  - {at: 5s, node: holder, run: lctl net_drop_add -s 10.0.1.3@tcp -d 10.0.1.1@tcp -m PUT -p 15 -r 1}
  - {at: 200s, node: holder, run: lctl net_drop_del -a}
expect:
  verdict: safe
  operations: {hold: 0, want: 0, more: 0, sync: EIO}
  counters: {evictions: 1}
