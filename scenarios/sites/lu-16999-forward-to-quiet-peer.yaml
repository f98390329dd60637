version: 1
name: lu-16999-forward-to-quiet-peer
description: >-
  The router's peer_timeout is shorter than the time between router checks. Without
  forward-to-quiet-peer, it takes a healthy server for dead 30 seconds after each check.
driver: 2.15.57
nodes:
  client: {nids: [10.0.1.1@tcp1], routes: [{net: tcp2, gateway: router}]}
  router: {nids: [10.0.1.9@tcp1, 10.0.2.9@tcp2], forwarding: true, lnet: {peer_timeout: 30}}
  server: {nids: [10.0.2.1@tcp2], routes: [{net: tcp1, gateway: router}]}
workload:
  - {id: soon, at: 65s, op: put, from: client, to: server, size: 256B, ack: true}
  - {id: later, at: 105s, op: put, from: client, to: server, size: 256B, ack: true}
expect:
  verdict: safe
  operations: {soon: 0, later: {status: ETIMEDOUT, data: untouched}}
  releases:
    2.15.8: {operations: {later: {status: 0, data: right}}}
    2.15.57: {operations: {later: {status: ETIMEDOUT, data: untouched}}}
    2.15.60: {operations: {later: {status: 0, data: right}}}
