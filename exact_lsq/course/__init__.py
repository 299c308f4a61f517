"""A teacher's week: from one TOML file to sheets and keys, and from a class's answers to marks."""
