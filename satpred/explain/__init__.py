"""Importance, effects, reasons, scenarios and groups at risk."""
