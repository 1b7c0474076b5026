"""Bytes to sentences, and annotations to bytes: a file for each format."""
