"""The read model of tournaments. It follows their own log, in the same transactions."""
