"""Shared widgets, and the only owner of browser state."""
