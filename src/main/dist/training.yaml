description: A small run that loads the classes which most runs need.
nodes:
  server: {nid: 1@kfi}
  client: {nid: 2@kfi}
fabric: {members: 2}
workload:
  - {op: get, from: server, to: client, count: 2}
faults:
  - {kind: delay, packet: write, count: 1, by: 5m}
