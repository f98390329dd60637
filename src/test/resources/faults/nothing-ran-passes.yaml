until: 5s
driver: 2.15.60
nodes: {server: {nid: 17@kfi}, client: {nid: 1@kfi}}
workload: [{op: get, from: server, to: client, at: 10s, count: 3}]
expect: {verdict: safe, latency: 1ms, counters: {failed: 0}}
