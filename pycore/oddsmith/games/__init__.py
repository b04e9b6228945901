"""The games' rules, as plain functions that return frozen results."""
