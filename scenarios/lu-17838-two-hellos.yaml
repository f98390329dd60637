version: 1
name: lu-17838-two-hellos
description: >-
  Two threads find the same hello overdue. Without the fix each sends a new one.
driver: {release: 2.15.61, timeout: 49s}
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
fabric: {retry_timeout: 10m}
workload:
  - {id: first, at: 0s, op: put, from: server, to: client, size: 256B}
  - {id: second, at: 60s, op: put, from: server, to: client, size: 256B}
  - {id: third, at: 60s, op: put, from: server, to: client, size: 256B}
faults:
  - {kind: delay, op: first, packet: hello-request, by: 5m}
  - {kind: preempt, op: second, point: hello, by: 5us}
expect:
  verdict: safe
  counters: {hellos: 3}
  releases:
    2.15.61: {counters: {hellos: 3}}
    # Two from the server, and the one that the client now sends back.
    2.16.0: {counters: {hellos: 3, dropped_messages: 0}}
