"""The tree of results, and what a server signs. docs/proofs.md specifies both."""
