"""The schema's part for third-party apps: consent to OAuth, and webhooks."""
