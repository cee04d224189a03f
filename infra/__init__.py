"""Storage and messaging: the log, the command path, accounts, wake-ups and telemetry."""
