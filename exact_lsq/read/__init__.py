"""Text, LaTeX, tables and Python objects, read to exact values. No user's text is ever evaluated as Python."""
