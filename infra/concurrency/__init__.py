"""Background loops, locks and worker processes."""
