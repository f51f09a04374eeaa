"""The study record, its folder, its background job, and scoring new rows."""
