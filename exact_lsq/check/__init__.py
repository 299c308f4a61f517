"""Marking answers by meaning, and workings line by line. Topics say what is asked in the terms of `questions`."""
