"""Calls that the gateway places."""
