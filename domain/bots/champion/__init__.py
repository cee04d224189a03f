"""CHAMPION: plays for the best chance to win, as the learnt model sees it."""
