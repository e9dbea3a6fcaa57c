"""What `audio`, `subagents` and `gateway` share. It imports none of them."""
