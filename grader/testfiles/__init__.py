"""Reads, cuts and stages files of pytest, unittest, doctest and JUnit tests. Nothing runs here."""
