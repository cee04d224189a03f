"""Reading records and signed statements from files, databases and servers."""
