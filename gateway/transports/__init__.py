"""The ways in. Each adapts one wire protocol to a call."""
