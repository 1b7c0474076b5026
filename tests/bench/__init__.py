"""Benchmarks, run by `make bench` and `make accuracy`. They are not tests: they only report."""
