"""The schema's part for matches: finding, playing and following them."""
