"""What may be spoken."""
