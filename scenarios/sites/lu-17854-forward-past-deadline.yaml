version: 1
name: lu-17854-forward-past-deadline
description: >-
  A slow transfer holds the router's only credit for the server beyond the router's deadline. Without
  forward-past-deadline it drops the PUT that waited, whose sender has already seen success.
driver: 2.15.61
nodes:
  client: {nids: [10.0.1.1@tcp1], routes: [{net: tcp2, gateway: router}]}
  router:
    nids: [10.0.1.9@tcp1, 10.0.2.9@tcp2]
    forwarding: true
    driver: {peer_credits: 1, timeout: 50s}
    lnet: {lnet_transaction_timeout: 10, peer_buffer_credits: 8}
  server: {nids: [10.0.2.1@tcp2], routes: [{net: tcp1, gateway: router}]}
workload:
  - {id: warm-up, at: 5s, op: put, from: client, to: server, size: 256B}
  - {id: slow, at: 10s, op: put, from: client, to: server, size: 1MiB}
  - {id: queued, at: 11s, op: put, from: client, to: server, size: 256B}
faults:
  - {kind: delay, op: slow, from: router, to: server, by: 20s}
expect:
  verdict: safe
  operations: {queued: {status: 0, data: untouched}}
  releases:
    2.15.8: {operations: {queued: {status: 0, data: right}}}
    2.15.61: {operations: {queued: {status: 0, data: untouched}}}
    2.16.0: {operations: {queued: {status: 0, data: right}}}
