# Moving any file can break a reference to it, so the hook runs on every commit and takes no file names.
- id: briefed-check
  name: briefed check
  description: Find instructions for coding agents that are lost, hidden, stale or in conflict.
  entry: briefed check
  language: node
  pass_filenames: false
  always_run: true
