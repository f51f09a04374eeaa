"""Failures that a user can put right."""


class SatpredError(Exception):
    """One translated sentence that names the cause and the remedy; shown without a traceback."""
