version: 1
name: 1-corruption
description: 'Found in three-gets: the sink of get-3 holds the data of get-1.'
driver: {release: 2.15.60, timeout: 125s}
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: get-1, at: 0s, op: get, from: server, to: client, size: 1MiB}
  - {id: get-3, at: {op: get-1, event: ended}, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: delay, op: get-1, packet: write, arrive_at: {op: get-3, event: posted}}
expect: {verdict: violated, violations: [corruption]}
