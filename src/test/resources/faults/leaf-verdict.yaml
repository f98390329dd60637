version: 1
name: site
driver: 2.15.8
lnet: {lnet_transaction_timeout: 50}
fabric: {bandwidth: 100Gbps, latency: 2us}
files: {timeout: 100s}
nodes:
  cn:
    count: 16
    nids: [10.1.0.1@o2ib1]
    lnet: {check_routers_before_use: 1, peer_timeout: 0}
    nets: {o2ib1: {credits: 1024, peer_credits: 32}}
    routes: [{net: o2ib2, gateway: rtr, hops: 1}]
  rtr:
    count: 8
    nids: [10.1.255.1@o2ib1, 10.2.255.1@o2ib2, 10.3.255.1@tcp]
    forwarding: true
    lnet: {tiny_router_buffers: 4096, small_router_buffers: 65536, large_router_buffers: 4096, peer_buffer_credits: 128}
    nets: {o2ib1: {credits: 2048, peer_credits: 32}, o2ib2: {credits: 2048, peer_credits: 32}, tcp: {timeout: 100s, credits: 512, peer_credits: 16}}
  ossa: &oss
    count: 2
    nids: [10.2.0.1@o2ib2, 10.2.1.1@o2ib2]
    lnet: {peer_timeout: 0}
    nets: {o2ib2: {credits: 2048, peer_credits: 32}}
    routes:
      - {net: o2ib1, gateway: rtr, hops: 1}
      - {net: tcp, gateway: [rtr-0, rtr-1], hops: 1}
  ossb:
    <<: *oss
    nids: [10.2.0.9@o2ib2, 10.2.1.9@o2ib2]
  login:
    count: 1
    nids: [10.3.0.1@tcp]
    nets: {tcp: {timeout: 100s, peer_credits: 16}}
    routes: [{net: o2ib2, gateway: [rtr-0, rtr-1], hops: 1}]
workload:
  - {id: a, op: write, from: cn, to: ossa, failover: ossb, size: 1MiB, at: 10s, count: 60, every: 10s}
faults:
  - {kind: link-down, nid: 10.2.0.1@o2ib2, at: 62s, until: 362s}
  - {kind: link-down, nid: 10.2.0.2@o2ib2, at: 62s, until: 362s}
  - {kind: link-down, nid: 10.2.255.1@o2ib2, at: 62s, until: 362s}
  - {kind: link-down, nid: 10.2.255.2@o2ib2, at: 62s, until: 362s}
  - {kind: link-down, nid: 10.2.255.3@o2ib2, at: 62s, until: 362s}
  - {kind: link-down, nid: 10.2.255.4@o2ib2, at: 62s, until: 362s}
