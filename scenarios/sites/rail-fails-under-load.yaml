version: 1
name: rail-fails-under-load
description: >-
  One of the client's two rails fails for two minutes, with transfers on it. Two messages lose their
  acknowledgements, are resent on the other rail, and so arrive twice. Both rails work again afterwards.
nodes:
  client: {nids: [10.0.1.1@o2ib1, 10.0.2.1@o2ib2]}
  server: {nids: [10.0.1.2@o2ib1, 10.0.2.2@o2ib2]}
workload:
  - {id: small, at: 1s, op: put, from: client, to: server, size: 256B, count: 200, every: 1s}
  - {id: more, at: 1s, op: put, from: client, to: server, size: 2KiB, count: 200, every: 1s}
  - {id: bulk, at: 1s, op: get, from: client, to: server, size: 1MiB, count: 200, every: 1s}
faults:
  - {kind: link-down, nid: 10.0.1.1@o2ib1, at: 20.000005s, until: 140s}
expect:
  verdict: safe
  counters: {failed: 0, resent_messages: 2, duplicate_messages: 2}
  releases: {2.15.8: {counters: {failed: 0}}, 2.16.0: {counters: {failed: 0}}}
