"""The plain HTTP routes beside /graphql."""
