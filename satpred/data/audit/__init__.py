"""Checks for whatever would make a result wrong."""
