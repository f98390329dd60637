nodes: {client: {nids: [10.0.0.1@o2ib]}, server: {nids: [10.0.0.2@o2ib]}}
workload: [{op: get, from: client, to: server}]
chaos: {kinds: [preempt]}
