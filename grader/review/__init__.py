"""`grade review`: a local web server with which staff mark a graded class.

`server` starts it, and `app` has its routes. `desk` holds the class in memory, `marking` and
`decisions` turn forms into changes, and `background` keeps the folder's files up to date.
"""
