"""The browser page, and the scripts that put a call button on another site."""
