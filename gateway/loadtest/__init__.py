"""The load test: callers that judge a gateway by ear, and stand-ins for its providers."""
