"""Background jobs, locks, shared work and worker processes."""
