"""Calls in LiveKit rooms, with the gateway as an agent worker."""
