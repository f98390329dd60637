version: 1
name: lu-16303-drop-past-deadline
description: >-
  A delay rule holds the client's only credit for 200 seconds, and a second PUT queues behind it.
  Without drop-past-deadline, that PUT is delivered long after its deadline.
driver: {release: 2.15.8, peer_credits: 1}
nodes:
  client: {nids: [10.0.0.1@tcp]}
  server: {nids: [10.0.0.2@tcp]}
workload:
  - {id: warm-up, at: 0s, op: put, from: client, to: server, size: 256B}
  - {id: held, at: 10s, op: put, from: client, to: server, size: 256B, portal: 9}
  - {id: queued, at: 11s, op: put, from: client, to: server, size: 256B}
commands:
  - {at: 5s, node: client, run: lctl net_delay_add -s *@tcp -d *@tcp -p 9 -r 1 -l 200}
expect:
  verdict: safe
  operations: {queued: {status: 0, data: right}}
  releases:
    2.15.8: {operations: {queued: {status: 0, data: right}}}
    2.16.0: {operations: {queued: {status: ETIMEDOUT, data: untouched}}}
    2.17.0: {operations: {queued: {status: ETIMEDOUT, data: untouched}}}
