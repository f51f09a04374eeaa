"""Associations, reliability, factors and regression tables: arrays in, numbers out."""
