"""Compiled loops over arrays of card-game states."""
