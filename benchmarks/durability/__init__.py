"""Jobs on a real Temporal server: what survives a kill."""
