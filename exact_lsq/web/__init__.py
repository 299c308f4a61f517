"""The page that `exact-lsq serve` opens: a thin shell over the Python API."""
