"""One reading of numbers, money, dates, times and codes, driven by each language's data."""

from holdless.language.figures.reading import Date, Figure, NamedDay, Time, figures_in
from holdless.language.figures.support import unsupported

__all__ = ["Date", "Figure", "NamedDay", "Time", "figures_in", "unsupported"]
