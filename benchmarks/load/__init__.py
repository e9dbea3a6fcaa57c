"""Benchmarks of Holdless alone, on the load test."""
