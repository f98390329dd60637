version: 1
name: lu-19827-forward-to-healthier-ni
description: >-
  For 20 seconds every send from the router to the server's first interface fails. In 2.17.0, which
  lacks forward-to-healthier-ni, the router keeps to that interface and loses every other PUT.
  In 2.16.0 the drop rule also closes the sockets, which takes the server's route down.
nodes:
  client: {nids: [10.0.1.1@tcp1], routes: [{net: tcp2, gateway: router}]}
  router: {nids: [10.0.1.9@tcp1, 10.0.2.9@tcp2], forwarding: true}
  server: {nids: [10.0.2.1@tcp2, 10.0.2.2@tcp2], routes: [{net: tcp1, gateway: router}]}
workload:
  - {id: warm-up, at: 5s, op: put, from: client, to: server, size: 256B, ack: true}
  - {id: load, at: 11s, op: put, from: client, to: server, size: 256B, ack: true, count: 10, every: 1s}
commands:
  - {at: 10s, node: router, run: lctl net_drop_add -s *@tcp1 -d 10.0.2.1@tcp2 -r 1 -e remote_error}
  - {at: 10s, node: router, run: lctl net_drop_add -s *@tcp2 -d 10.0.2.1@tcp2 -r 1 -e remote_error}
  - {at: 30s, node: router, run: lctl net_drop_del -a}
expect:
  verdict: safe
  counters: {failed: 5}
  releases: {2.15.8: {counters: {failed: 1}}, 2.16.0: {counters: {failed: 9}}, 2.17.0: {counters: {failed: 5}}}
