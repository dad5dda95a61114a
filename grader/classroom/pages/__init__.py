"""The pages of a class, written once for both `report.html` and `grade review`.

Each page is a piece of HTML with a path, such as `student/3fa9c2d1e0`. The shell's script shows the
one that the address names. It finds it in the report itself, or asks the server for it.
"""
