"""Synthetic tables whose true effects are known."""
