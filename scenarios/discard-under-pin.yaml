version: 1
name: discard-under-pin
description: >-
  An allocator gives a registered buffer's pages back with MADV_DONTNEED. The next write gets new
  frames, but the NIC has pinned the old ones, so the peer gets old bytes.
memory: {dma: pin}
nodes:
  host: {nid: 1@kfi}
  peer: {nid: 2@kfi}
processes:
  rank:
    node: host
    steps:
      - {map: buffer, size: 64KiB}
      - {write: buffer, value: 1}
      - {register: buffer}
      - {discard: buffer}
      - {write: buffer, value: 2}
      - {put: buffer, to: peer, id: send}
expect:
  violations: [stale-dma]
  operations: {send: {status: 0, data: wrong}}
