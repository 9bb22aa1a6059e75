"""Benchmarks, each measured in the same run as its peer library: `python -m benchmarks [NAME...]`."""
