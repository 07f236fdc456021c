"""Who voted, and what the ranking owes to each."""
