"""The benchmark suites: each module has a one-line docstring and run(bench)."""
