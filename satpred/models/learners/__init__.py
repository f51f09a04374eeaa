"""One function per model: a problem and a tuner in, a fitted form out."""
