"""The measurements behind docs/benchmarks.md. Run `python -m benchmarks [SECTION ...]` in the checkout."""
