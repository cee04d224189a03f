"""Players that the server provides, and the odds that they play by."""
