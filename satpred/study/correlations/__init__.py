"""What goes with what: a table and its recipe in, named and worded results out."""
