"""A contest's web front end: read the request, call `api`, show the result."""
