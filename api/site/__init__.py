"""The server itself: its name, its announcement, and invitations to register."""
