"""A whole class: from the downloads to the gradebook, with nobody lost."""
