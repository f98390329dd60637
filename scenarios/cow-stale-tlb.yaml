version: 1
name: cow-stale-tlb
description: >-
  After a fork, a's write fault maps the copy writable before it flushes the other CPUs. b writes
  to the copy under the lock. c takes the lock and reads through its old TLB entry, and after the
  flush reads again. The value changes while c holds the lock.
memory: {cow: update-then-flush}
nodes:
  host: {nid: 1@kfi, cpus: 3}
processes:
  parent:
    node: host
    threads:
      a:
        cpu: 0
        steps:
          - {map: scratch, size: 8B}
          - {map: guarded, size: 8B, beside: scratch}
          - {write: guarded, value: 1}
          - {fork: child}
          - {start: [b, c]}
          - {write: scratch}
      b:
        cpu: 1
        steps: [{lock: mutex}, {write: guarded, value: 2}, {unlock: mutex}]
      c:
        cpu: 2
        # The first read only fills this CPU's TLB.
        steps: [{read: guarded}, {lock: mutex}, {read: guarded}, {read: guarded}, {unlock: mutex}]
  child:
    steps: []
order: [a.start, a.start, c.read, a.remap, a.shootdown, b.unlock, c.read, cpu2.flush, c.unlock]
expect:
  violations: [stale-read]
