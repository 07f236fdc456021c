"""What cuts of the graph say: Theorems 1 and 2, and the weakest link."""
