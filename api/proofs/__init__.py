"""Checkpoints, proofs and leaves of the tree of results."""
