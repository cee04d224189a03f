"""The read model of results, and what all figures that are counted from it share."""
