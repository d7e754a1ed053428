"""One module for each step of the essay."""
