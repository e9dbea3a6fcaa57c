"""Fits the readers of the caller's turn, and measures them."""
