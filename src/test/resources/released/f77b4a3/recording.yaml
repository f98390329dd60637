version: 1
name: partition-heals
description: A partition that heals within the fabric's retry timeout only delays a transfer. One that lasts longer fails it, and the next transfer starts with a hello.
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: delayed, at: 15s, op: get, from: server, to: client, size: 1MiB}
  - {id: cut-off, at: 110s, op: get, from: server, to: client, size: 1MiB}
  - {id: afterwards, at: 210s, op: get, from: server, to: client, size: 1MiB}
  - {op: get, id: victim, from: server, to: client, at: 1ns}
faults:
  - {kind: partition, between: [[server], [client]], at: 10s, until: 40s}
  - {kind: partition, between: [[server], [client]], at: 100s, until: 200s}
  - {kind: delay, op: victim, packet: write, by: 130s, at: 1ns}
  - {kind: pause, node: client, at: 3.000000001s, until: 9.000000001s}
until: 3640.921244001s
