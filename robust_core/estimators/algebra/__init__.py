"""The comparison graph as arrays, and linear algebra on it."""
