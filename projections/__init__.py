"""Read models. Each is built from the log alone, and can be built again."""
