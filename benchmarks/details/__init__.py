"""How well answers are read as typed details."""
