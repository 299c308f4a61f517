"""Exact linear algebra, with no words: fields, elimination, solutions and cases."""
