"""Calls: service loading, the call itself, transports, the load test and the CLI."""
