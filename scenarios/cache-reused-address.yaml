version: 1
name: cache-reused-address
description: >-
  A program sends a buffer and frees it, and its next buffer gets the same address. The library's
  cache of registrations never heard of the free, so the second PUT sends the first buffer's frames.
memory: {dma: pin, cache: unmonitored}
nodes:
  host: {nid: 1@kfi}
  peer: {nid: 2@kfi}
processes:
  rank:
    node: host
    steps:
      - {map: old, size: 4MiB}
      - {write: old, value: 1}
      - {put: old, to: peer, id: first}
      - {unmap: old}
      - {map: new, size: 4MiB, reuse: old}
      - {write: new, value: 2}
      - {put: new, to: peer, id: second}
expect:
  violations: [stale-dma]
  operations: {first: {status: 0, data: right}, second: {status: 0, data: wrong}}
