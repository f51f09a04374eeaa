"""Folds, metrics, intervals and ties."""
