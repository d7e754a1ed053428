"""The essay's live figures. Only `tour.browser` knows about browsers; the rest also runs at build time."""
