"""Storage and messaging: the log, the command path, accounts, the cluster and telemetry."""
