"""One caller's connection, whatever the transport."""
