"""An unofficial, event-sourced server for the dice game ciúb, and a client for it."""
