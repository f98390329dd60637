version: 1
name: incident
description: 'Written by lnetlab diagnose: the write posted at 1700000010.000012 by 1@kfi completed the GET posted at 1700000140.000000 by 17@kfi (tag 0x10001), which did not ask for it. Time 0 is 1700000000 in the log.'
driver: {release: 2.15.60, timeout: 125s}
nodes:
  initiator: {nid: 17@kfi}
  target: {nid: 1@kfi}
workload:
  - {id: warm-up, at: 0s, op: put, from: initiator, to: target, size: 256B}
  - {id: transfer-1, at: 10s, op: get, from: initiator, to: target, size: 1MiB}
  - {id: transfer-2, at: 140s, op: get, from: initiator, to: target, size: 1MiB}
faults:
  - {kind: delay, op: transfer-1, packet: write, arrive_at: 141s}
  - {kind: delay, op: transfer-2, packet: write, arrive_at: 143.000012s}
