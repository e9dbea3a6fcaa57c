"""Handing a call to a person: the briefing, the consultation and the wait."""
