"""Errors, progress, wording, notebook display and the BLAS limit: what every layer may use."""
