"""Matches as flat tables, for analysts. docs/data.md describes the columns."""
