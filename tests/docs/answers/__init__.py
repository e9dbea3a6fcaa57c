"""What the stand-in models answer on each page. See `tests/docs/conftest.py`."""
