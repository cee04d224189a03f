"""Measurements. `make bench` runs those of docs/performance.md; other pages name their own."""
