"""Chooses a file's format and the roles of its columns, going by its structure alone."""
