# The policy for a run of copilot-cloud alone. The workflow expects it at .github/cloud-policy.yaml.
waive:
  discovery: The service does not show which files it loaded.
  scope: The service does not show which files it loaded.
  negative_controls: They need a record of loading.
  enforcement: Branch rules are probed as outside controls, in the run of the local clients.
