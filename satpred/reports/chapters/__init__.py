"""The chapters of a report, from the sentences, tables and charts that the pages show."""
