"""Measurements of Agora beside its peers. `python3 build.py bench` runs them and rewrites docs/results.md."""
