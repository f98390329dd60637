description: One client is powered off three times under load. "$(POD_IP)" and {{ .Release.Name }} stay text.
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi, count: 2}
workload:
  - {id: load, op: get, from: server, to: client, size: 64KiB, count: 40, every: 10s}
faults:
  - {kind: power-off, node: client-0, at: 25s, until: 45s}
  - {kind: power-off, node: client-0, at: 125s, until: 145s}
  - {kind: power-off, node: client-0, at: 225s, until: 245s}
