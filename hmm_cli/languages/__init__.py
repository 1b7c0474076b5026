"""The languages that can be installed: their catalogue, their names, and their downloads."""
