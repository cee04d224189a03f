"""The steps of background jobs: turn clocks, bots, tournaments and webhooks."""
