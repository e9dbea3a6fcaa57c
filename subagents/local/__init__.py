"""Embedded text models."""
