"""The client side of each protocol over which a call can be placed."""
