"""What shows in the results though no pair or account stands out: bursts, exposure, categories and sides."""
