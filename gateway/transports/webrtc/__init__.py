"""Calls from browsers, on aiortc."""
