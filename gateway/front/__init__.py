"""The agent that talks with the caller."""
