version: 1
name: lu-20379-route-survives-local-ni
description: >-
  The client has discovery off, and one of its two links is down. Without route-survives-local-ni, which
  no release has yet, a failed connect from that interface takes the route down for the other one too.
nodes:
  client:
    nids: [10.0.1.1@tcp1, 10.0.1.2@tcp1]
    routes: [{net: tcp2, gateway: router}]
    lnet: {lnet_peer_discovery_disabled: 1}
  router: {nids: [10.0.1.9@tcp1, 10.0.2.9@tcp2], forwarding: true}
  server: {nids: [10.0.2.1@tcp2], routes: [{net: tcp1, gateway: router}]}
workload:
  - {id: warm-up, at: 5s, op: put, from: client, source: 10.0.1.1@tcp1, to: server, size: 256B, ack: true}
  - {id: bad-rail, at: 11s, op: put, from: client, source: 10.0.1.2@tcp1, to: server, size: 256B, ack: true}
  - {id: good-rail, at: 30s, op: put, from: client, source: 10.0.1.1@tcp1, to: server, size: 256B, ack: true}
faults:
  - {kind: link-down, nid: 10.0.1.2@tcp1, at: 3s, until: 100s}
expect:
  verdict: safe
  operations: {good-rail: EHOSTUNREACH}
