"""Keys, signatures, and the stored tree of results."""
