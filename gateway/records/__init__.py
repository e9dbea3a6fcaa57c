"""Call records: one append-only JSON Lines file a call, and an optional recording."""
