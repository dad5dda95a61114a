"""A whole class: from the downloads to the gradebook, with nobody lost.

Start at `grading.grade_class`. It finds the students (`sources`), has workers grade them (`pool`),
stores what they return (`record`, `journal`), and renders every file from that (`render`,
`pages`). `scorer` adds the policy, and what staff have entered (`marking`).
"""
