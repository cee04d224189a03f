"""Webhooks: whose they are, what waits to be sent, and calling a receiver safely."""
