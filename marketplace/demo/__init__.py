"""The generated demo store."""
