nodes:
  client: {nids: [10.0.0.1@tcp]}
  server: {nids: [10.0.0.2@tcp]}
workload:
  - {id: first, at: 1s, op: put, from: client, to: server, size: 256B}
  - {id: last, at: 10s, op: put, from: client, to: server, size: 256B}
faults:
  - {kind: drop, op: last, count: 1}
expect: {operations: {last: {data: right}}}
