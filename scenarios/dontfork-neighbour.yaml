version: 1
name: dontfork-neighbour
description: >-
  The usual cure has a price. dontfork works on whole pages, so the child also loses a variable
  that lies beside the buffer.
memory: {fork: legacy, dma: pin, mapping: dontfork}
nodes:
  host: {nid: 1@kfi}
  peer: {nid: 2@kfi}
processes:
  parent:
    node: host
    steps:
      - {map: buffer, size: 6000B}
      - {map: counter, size: 8B, beside: buffer}
      - {write: counter, value: 7}
      - {register: buffer}
      - {fork: child}
      - {put: buffer, to: peer, id: send}
  child:
    steps:
      - {read: counter}
expect:
  violations: [segfault]
  operations: {send: {status: 0, data: right}}
