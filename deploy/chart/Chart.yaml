apiVersion: v2
name: lnetlab
description: Runs, holds live, searches, sweeps or assesses one lnetlab scenario.
version: 0.2.0
appVersion: 0.2.0
# Sidecar containers, and a back-off limit for each index of a Job.
kubeVersion: ">=1.29.0-0"
