"""The GraphQL API, its transports and the web page."""
