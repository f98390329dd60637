version: 1
name: lu-16990-timeout-health
description: >-
  A bulk times out. Without the fix LNet blames the peer, though the fabric may be at fault.
driver: 2.15.57
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: first, at: 10s, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: drop, op: first, packet: write}
expect:
  verdict: safe
  operations: {first: {status: -110, health: REMOTE_TIMEOUT}}
  releases:
    2.15.57: {operations: {first: {health: REMOTE_TIMEOUT}}}
    2.15.60: {operations: {first: {health: NETWORK_TIMEOUT}}}
