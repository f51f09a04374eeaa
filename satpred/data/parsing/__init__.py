"""What typed text means: numbers, dates, rating words, bands and ticked answers."""
