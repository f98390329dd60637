description: Three GETs on a release that reuses a tag too soon.
driver: 2.15.60
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: gets, op: get, from: server, to: client, size: 1MiB, count: 3}
chaos: {kinds: [delay, drop], max_faults: 3}
