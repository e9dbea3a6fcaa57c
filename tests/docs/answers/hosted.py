"""The restaurant of the `hosted` template."""

from tests.configs.test_hosted import bookings as deep
from tests.configs.test_hosted import front as fast

__all__ = ["deep", "fast"]
