"""Searches for inputs on which a program fails, and for small changes that make it right."""
