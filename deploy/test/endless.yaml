description: Far more work than a test waits for, so that it can be disturbed in mid-run.
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
fabric: {members: 2}
workload:
  - {op: get, from: server, to: client, count: 100000000}
