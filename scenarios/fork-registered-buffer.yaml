version: 1
name: fork-registered-buffer
description: >-
  The parent registers a buffer, forks, writes to its first page and sends it. The write gave the
  parent a copy, but the NIC still holds the old frame, so the peer gets old bytes.
memory: {fork: legacy, dma: pin}
nodes:
  host: {nid: 1@kfi}
  peer: {nid: 2@kfi}
processes:
  parent:
    node: host
    steps:
      - {map: buffer, size: 8KiB}
      - {write: buffer, value: 1}
      - {register: buffer}
      - {fork: child}
      - {write: buffer, page: 0, value: 2}
      - {put: buffer, to: peer, id: send}
  child:
    steps: []
expect:
  violations: [stale-dma]
  operations: {send: {status: 0, data: wrong}}
