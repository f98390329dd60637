version: 1
name: busy-site
description: Uses every kind of state that LNet's core and the drivers of a site have.
driver: {peer_credits: 2}
nodes:
  a: {nids: [10.0.1.1@tcp1, 10.0.1.2@tcp1], routes: [{net: o2ib2, gateway: r}]}
  r: {nids: [10.0.1.9@tcp1, 10.0.2.9@o2ib2], forwarding: true}
  b: {nids: [10.0.2.1@o2ib2], routes: [{net: tcp1, gateway: r}], lnet: {lnet_peer_discovery_disabled: 1}}
workload:
  - {op: put, from: a, to: b, ack: true, size: 64KiB, count: 4, concurrency: 4}
  - {op: get, from: b, to: a, size: 64KiB, at: 1s, count: 4, concurrency: 4}
  - {op: get, from: b, to: r, size: 64KiB, at: 1s}
  - {op: write, from: a, to: b, file: f, mode: buffered, size: 4KiB, at: 2s}
  - {op: read, from: r, to: b, file: f, size: 4KiB, at: 8s}
commands:
  - {at: 500ms, node: b, run: lctl net_delay_add -s *@tcp1 -d *@o2ib2 -r 2 -l 1}
  - {at: 500ms, node: a, run: lnetctl udsp add --src 10.0.1.2@tcp1 --priority 0}
  - {at: 2s, node: a, run: lnetctl discover 10.0.2.1@o2ib2}
  - {at: 2s, node: a, run: lnetctl ping 10.0.1.7@tcp1}
  - {at: 9s, node: b, run: lctl net_delay_del -a}
faults:
  - {kind: link-down, nid: 10.0.1.1@tcp1, at: 3s, until: 4s}
