lnet: {lnet_transaction_timeout: 2, lnet_retry_count: 5}
nodes: {client: {nids: [10.0.0.1@tcp]}, server: {nids: [10.0.0.2@tcp]}}
workload: [{op: get, from: client, to: server}]
