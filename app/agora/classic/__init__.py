"""The classic rules: a maker, a family of traders and an analyst."""
