"""The model catalogue: encoding, fitting, tuning and the fitted forms."""
