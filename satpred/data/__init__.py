"""Reading tables, column kinds and roles, the cleaning recipe, the audit, and samples."""
