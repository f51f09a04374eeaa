"""Whether a questionnaire holds together: from its answers to its regression table."""
