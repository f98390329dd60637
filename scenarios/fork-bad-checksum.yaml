version: 1
name: fork-bad-checksum
description: >-
  One thread forks while another's direct write is under way, and then updates a counter on the
  buffer's last page. That leaves the frame to the child, which clears what it takes for its own copy.
  The server logs BAD WRITE CHECKSUM. The client sums the same frames again, and the resend stores the
  child's bytes.
memory: {fork: legacy, dma: reference}
files: {checksums: true}
nodes:
  client: {nids: [10.0.0.1@o2ib]}
  oss: {nids: [10.0.0.2@o2ib]}
processes:
  job:
    node: client
    threads:
      writer:
        steps:
          - {map: buffer, size: 6KiB}
          - {map: counter, size: 8B, beside: buffer}
          - {write: buffer, value: 1}
          - {start: launcher}
          - {put: buffer, to: oss, file: checkpoint, id: save}
      launcher:
        steps:
          - {fork: child}
          - {write: counter, value: 1}
  child:
    steps:
      - {wait: launcher}
      - {write: buffer, value: 0}
expect:
  violations: [stale-dma, corruption]
  operations: {save: {status: 0, data: wrong}}
  counters: {resends: 1}
