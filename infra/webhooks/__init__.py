"""Webhooks and push subscriptions: whose they are, what waits, and calling a receiver safely."""
