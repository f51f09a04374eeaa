"""Files in, a table of cells out: one reader a format."""
