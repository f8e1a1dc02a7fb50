"""Benchmarks. Each module offers `measure()`, whose rows are ratios taken side by side in one run."""
