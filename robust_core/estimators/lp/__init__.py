"""The paper's method, and the cycles that it tests."""
