"""The parts of the Correlations page."""
