version: 1
name: lu-18444-route-ignores-health
description: >-
  A GET to a dead server expires, which costs the router some health. Without route-ignores-health
  that takes the route down, and a PUT to another server fails although the router works.
driver: 2.16.0
nodes:
  client: {nids: [10.0.1.1@tcp1], routes: [{net: tcp2, gateway: router}]}
  router: {nids: [10.0.1.9@tcp1, 10.0.2.9@tcp2], forwarding: true}
  dead: {nids: [10.0.2.1@tcp2], routes: [{net: tcp1, gateway: router}]}
  alive: {nids: [10.0.2.2@tcp2], routes: [{net: tcp1, gateway: router}]}
workload:
  - {id: warm-up, at: 5s, op: put, from: client, to: [dead, alive], size: 256B, count: 1}
  - {id: expires, at: 11s, op: get, from: client, to: dead, size: 256B}
  - {id: next, at: {op: expires, event: ended}, op: put, from: client, to: alive, size: 256B, ack: true}
faults:
  - {kind: power-off, node: dead, at: 10s}
expect:
  verdict: safe
  operations: {expires: ETIMEDOUT, next: EHOSTUNREACH}
  releases:
    2.15.8: {operations: {next: EHOSTUNREACH}}
    2.16.0: {operations: {next: EHOSTUNREACH}}
    2.17.0: {operations: {next: {status: 0, data: right}}}
