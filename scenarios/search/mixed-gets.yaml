version: 1
name: mixed-gets
description: Matched and unmatched GETs, on a fabric that may delay or lose anything.
driver: {release: 2.16.0, timeout: 125s}
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: get, op: get, from: server, to: client, size: 1MiB, count: 3, concurrency: 2}
  - {id: unmatched, at: 1s, op: get, from: server, to: client, size: 1MiB, match: false}
chaos: {kinds: [delay, drop, preempt], max_faults: 4}
expect: {verdict: safe}
