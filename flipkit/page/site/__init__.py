"""The page as static files, with flipkit running in the visitor's browser."""
