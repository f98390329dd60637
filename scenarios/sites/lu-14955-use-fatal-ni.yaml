version: 1
name: lu-14955-use-fatal-ni
description: >-
  The client's only link is down for two seconds, which TCP would ride out. Without use-fatal-ni,
  a PUT in that time fails at once.
driver: 2.15.8
nodes:
  client: {nids: [10.0.0.1@tcp]}
  server: {nids: [10.0.0.2@tcp]}
workload:
  - {id: warm-up, at: 0s, op: put, from: client, to: server, size: 256B}
  - {id: during, at: 11s, op: put, from: client, to: server, size: 256B, ack: true}
faults:
  - {kind: link-down, nid: 10.0.0.1@tcp, at: 10s, until: 12s}
expect:
  verdict: safe
  operations: {during: {status: EHOSTUNREACH, data: untouched}}
  releases:
    2.15.8: {operations: {during: {status: EHOSTUNREACH, data: untouched}}}
    2.16.0: {operations: {during: {status: 0, data: right}}}
