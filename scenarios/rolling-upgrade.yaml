version: 1
name: rolling-upgrade
description: >-
  Four nodes reboot from 2.15.61 into 2.17.0, one after another, under file I/O. Old and new
  nodes agree on the protocol version in their hellos, and every write gets through.
driver: 2.15.61
nodes:
  server: {nid: 17@kfi, count: 2}
  client: {nid: 1@kfi, count: 2}
files: {timeout: 60s}
workload:
  - {id: save, op: write, from: client, to: server, size: 1MiB, count: 120, every: 10s}
faults:
  - {kind: power-off, node: server-0, at: 125s, until: 185s, driver: 2.17.0}
  - {kind: power-off, node: client-0, at: 365s, until: 425s, driver: 2.17.0}
  - {kind: power-off, node: server-1, at: 605s, until: 665s, driver: 2.17.0}
  - {kind: power-off, node: client-1, at: 845s, until: 905s, driver: 2.17.0}
expect:
  verdict: safe
  counters: {reboots: 4, succeeded: 480, resends: {min: 1}}
