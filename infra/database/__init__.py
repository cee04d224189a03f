"""The SQL database: its URL, connections, ordinary tables and migrations."""
