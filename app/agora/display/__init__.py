"""Records as HTML, for notebooks and for the essay."""
