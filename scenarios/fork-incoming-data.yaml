version: 1
name: fork-incoming-data
description: >-
  The parent clears its registered buffer after a fork, and then GETs into it. The data lands in
  the frame that now only the child maps, and the parent never sees it.
memory: {fork: legacy, dma: pin}
nodes:
  host: {nid: 1@kfi}
  peer: {nid: 2@kfi}
processes:
  parent:
    node: host
    steps:
      - {map: buffer, size: 8KiB}
      - {register: buffer}
      - {fork: child}
      - {write: buffer, value: 0}
      - {get: buffer, from: peer, id: fetch}
      - {read: buffer}
  child:
    steps:
      - {wait: parent}
      - {read: buffer}
expect:
  violations: [stale-dma]
  operations: {fetch: {status: 0, data: untouched}}
