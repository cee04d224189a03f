"""Background jobs, locks, shared work, and sharing threads and processes between clients."""
