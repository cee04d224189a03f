"""The program's own logging and metrics."""
