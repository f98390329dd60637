version: 1
name: file-write-corruption
description: >-
  LU-17271 as a user meets it. The bulk of one block is late, the server gives it up, and the late
  data lands in another block. Try --set files.checksums=true.
driver: {release: 2.15.60, timeout: 125s}
files: {checksums: false}
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: save, op: write, from: client, to: server, file: results.dat, size: 1MiB, count: 10, every: 40s}
  - {id: check, at: 10m, op: read, from: client, to: server, file: results.dat, size: 1MiB, count: 10}
faults:
  - {kind: delay, op: "save#4", packet: write, count: 1, arrive_at: {op: "save#8", event: received, plus: 10us}}
expect:
  violations: [misdelivery, corruption]
  counters: {succeeded: 20, resends: 1}
  releases: {2.15.60: violated, 2.15.61: safe}
