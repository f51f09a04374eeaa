"""What a study says once its models are in: drivers, what-if, actions and the overview."""
