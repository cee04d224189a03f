"""Finding, playing and following matches."""
