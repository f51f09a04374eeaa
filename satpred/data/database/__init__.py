"""Reading a table or a query from a database that the settings name."""
