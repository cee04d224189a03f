"""How players come to sit at a table: hosting, invitations, quick matches and rematches."""
