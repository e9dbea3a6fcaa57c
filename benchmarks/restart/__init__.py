"""A rolling restart of two replicas behind HAProxy, under load."""
