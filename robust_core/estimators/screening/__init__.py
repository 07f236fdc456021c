"""What the methods that prune share: a robust start, misfit, and a graph that stays connected."""
