"""The only code that knows it is in a browser."""
