"""Estimates against the truth: one draw, sweeps of many, and ready-made studies."""
