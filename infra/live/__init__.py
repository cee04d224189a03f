"""What processes tell each other and their subscribers: wake-ups, presence and heartbeats."""
