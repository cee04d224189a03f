"""The rules of ciúb: what may be played in a position, and what follows."""
