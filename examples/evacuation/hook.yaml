# With this environment a run stops before the node leaves its cluster, until
# it is run again with --clear-hook pre-delete:membership.
resource_registry:
  resources:
    membership:
      hooks: pre-delete
