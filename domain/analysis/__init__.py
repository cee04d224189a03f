"""Telling luck from skill in a finished match. docs/analysis.md explains the method."""
