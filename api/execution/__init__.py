"""Running a GraphQL operation, whichever transport it came by."""
