"""Runs programs: the only package that starts processes. It never sees a golden output."""
