"""Reads, cuts and stages files of pytest, unittest and doctest tests. Nothing runs here."""
