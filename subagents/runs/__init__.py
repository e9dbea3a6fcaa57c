"""The run loop and its engines."""
