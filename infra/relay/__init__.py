"""Carrying wake-ups and events between processes, through Redis. Any may be lost on the way."""
