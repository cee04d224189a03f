"""Operators' work on a whole database: auditing, backing up and copying."""
