"""GPT-Live as a front: it listens and speaks at once, and delegates the rest to us."""
