"""What someone can ask for, as plain functions that GraphQL, commands and workers share."""
