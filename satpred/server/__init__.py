"""Starting the dashboard, and deciding who may reach it."""
