"""GraphQL types and resolvers, HTTP routes and request limits. No logic lives here."""
