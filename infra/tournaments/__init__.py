"""Tournaments, as aggregates of an `eventsourcing` application."""
