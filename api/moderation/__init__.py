"""The schema's part for moderation: acts, their log, and reports."""
