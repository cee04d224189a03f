"""OAuth 2 for apps that need no registration: the code flow, the device flow and revocation."""
