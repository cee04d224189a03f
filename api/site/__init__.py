"""The server itself: its name, its announcement, its amendments, and invitations to register."""
