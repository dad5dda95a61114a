def postage(grams):
    """Return 1 for up to 20 grams, and 3 for more. Raise ValueError unless it weighs something."""
    if grams <= 0:
        raise ValueError("no weight")
    return 1 if grams <= 20 else 3
