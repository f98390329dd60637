nodes: {server: {nid: 17@kfi}, client: {nid: 1@kfi}}
workload: [{op: get, from: server, to: client}]
