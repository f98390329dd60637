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
      - {map: input, size: 4MiB}
      - {write: input, value: 1}
      - {put: input, to: peer, id: first}
      - {unmap: input}
      - {map: output, size: 4MiB, reuse: input}
      - {write: output, value: 2}
      - {put: output, to: peer, id: second}
expect:
  violations: [stale-dma]
  operations: {first: {status: 0, data: right}, second: {status: 0, data: wrong}}
