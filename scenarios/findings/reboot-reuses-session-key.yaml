version: 1
name: reboot-reuses-session-key
description: >-
  The server reboots while the client cannot post its write. Session keys count from 1 at every
  boot, so the first GET afterwards has the tag of the one before.
driver: 2.17.0
nodes:
  server: {nid: 17@kfi}
  client: {nid: 1@kfi}
workload:
  - {id: first, op: get, from: server, to: client, size: 1MiB}
  - {id: second, at: 5m, op: get, from: server, to: client, size: 1MiB}
faults:
  - {kind: fail-loc, node: client, fail_loc: FAIL_WRITE_EAGAIN, until: {op: second, event: acknowledged}}
  - {kind: power-off, node: server, at: {op: first, event: acknowledged}, until: 4m}
expect: {violations: [misdelivery, corruption], operations: {second: {status: 0, data: wrong}}}
