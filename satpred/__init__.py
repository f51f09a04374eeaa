"""satpred."""
