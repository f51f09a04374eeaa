"""Every model on every fold; calibration, the blend and the verdict."""
