"""The schema's part for accounts: signing up and in, tokens, and the caller's own account."""
