"""Players' accounts: names, passwords and tokens. None of this is in the log."""
