"""The restaurant of the `hosted` template."""

from tests.configs.test_hosted import bookings as deep

__all__ = ["deep"]
