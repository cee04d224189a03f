"""Moderators' acts, as an `eventsourcing` application, and the reports that they work from."""
