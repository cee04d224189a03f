"""Sharing the event loop, the threads and the worker processes fairly between clients."""
