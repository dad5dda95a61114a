"""Loads an exercise file: checks it, and spells out its cases and programs."""
