"""What staff add to the automatic scores: marks, comments, a rubric and decisions.

`marks` says what there is, `store` keeps it with its history, and `sheet` reads it from a CSV file.
"""
