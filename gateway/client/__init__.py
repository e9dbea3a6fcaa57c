"""One caller on any wire. It knows the protocols, and nothing of the server."""
