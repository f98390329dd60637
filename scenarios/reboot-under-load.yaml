version: 1
name: reboot-under-load
description: >-
  A client reboots while a server pulls from it. The client has forgotten the server, so it drops
  the first request, and that transfer times out.
driver: {release: 2.16.0, timeout: 125s}
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: pull, op: get, from: server, to: client, size: 1MiB, count: 120, every: 2s}
  - {id: push, op: put, from: client, to: server, size: [256B, 64KiB], ack: true, count: 20, every: 11s}
faults:
  - {kind: power-off, node: client, at: 25s, until: 26.5s}
expect:
  verdict: safe
  counters: {operations: 140, reboots: 1, dropped_messages: {min: 1}, failed: {min: 1}}
