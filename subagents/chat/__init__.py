"""Streaming chat models."""
