"""What every way in shares: which service is called, who may call it, and whether there is room."""
