"""The value of a winning hand under the Chinese official rules (国标, MCR) and under riichi."""
