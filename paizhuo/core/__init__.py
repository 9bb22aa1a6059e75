"""What every game shares: errors, random numbers, kernels and their compiler, cards and `Game`."""
