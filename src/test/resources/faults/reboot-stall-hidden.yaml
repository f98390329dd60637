version: 1
name: reboot-stall-hidden
driver: 2.15.8
fabric: {bandwidth: 100Gbps, latency: 2us}
nodes:
  cn: {count: 2, nids: [10.1.0.1@o2ib1], routes: [{net: o2ib2, gateway: rtr}]}
  rtr: {count: 2, nids: [10.1.255.1@o2ib1, 10.2.255.1@o2ib2], forwarding: true}
  oss: {nids: [10.2.0.1@o2ib2, 10.2.1.1@o2ib2], routes: [{net: o2ib1, gateway: rtr}]}
workload:
  - {id: steady, op: write, from: cn, to: oss, at: 10s, count: 60, every: 10s}
  - {id: burst, op: write, from: cn, to: oss, size: 4MiB, at: 201.999s, count: 16, concurrency: 8}
faults:
  - {kind: power-off, node: rtr-0, at: 202s, until: 382s}
expect: {counters: {failed: 0}, longest_stall: 30s}
