"""The load test: a client that knows wire protocols and nothing of the server."""
