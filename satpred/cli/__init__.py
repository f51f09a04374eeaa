"""The commands: arguments in, one call of the API, text or JSON out."""
