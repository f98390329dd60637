driver: 2.17.0
nodes: {oss: {nid: 21@kfi}, cn: {nid: 5@kfi}}
workload: [{op: get, from: oss, to: cn, size: 512KiB, count: 2}]
chaos: {kinds: [fail-loc, receive-error], max_faults: 3}
