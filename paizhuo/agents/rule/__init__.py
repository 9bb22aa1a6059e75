"""The `rule` agents: plain Python that plans a hand into the fewest plays."""
