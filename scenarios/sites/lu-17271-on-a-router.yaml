version: 1
name: lu-17271-on-a-router
description: >-
  LU-17271 between a router and its kfi client. The fabric holds the client's read of one PUT, so the
  router times out and posts the same tag for the next. The late read fetches the wrong PUT's data.
driver: {release: 2.15.60, timeout: 125s}
payload: bytes
nodes:
  client: {nids: [1@kfi], routes: [{net: o2ib1, gateway: router}]}
  router: {nids: [9@kfi, 10.0.1.9@o2ib1], forwarding: true}
  server: {nids: [10.0.1.1@o2ib1], routes: [{net: kfi, gateway: router}]}
workload:
  - {id: first, at: 10s, op: put, from: server, to: client, size: 1MiB}
  - {id: second, at: 140s, op: put, from: server, to: client, size: 1MiB}
faults:
  - {kind: delay, op: first, from: client, to: router, packet: read, arrive_at: 141s}
  - {kind: delay, op: second, from: client, to: router, packet: read, arrive_at: 142s}
expect:
  verdict: violated
  violations: [misdelivery, corruption]
  operations:
    first: {status: 0, data: wrong}
    second: {status: 0, data: untouched}
  releases:
    2.15.57: violated
    2.15.60: violated
    2.15.61: {operations: {first: {data: untouched}, second: {status: 0, data: right}}}
    2.16.0: safe
    2.17.0: safe
