def play(program, secret: int):
    for _ in range(7):
        program.expect(r"(\d+)\?")
        guess = int(program.match[1])
        assert 1 <= guess <= 100, f"{guess} is not between 1 and 100."
        if guess == secret:
            program.sendline("yes")
            return None
        program.sendline("higher" if secret > guess else "lower")
    return f"Seven guesses were not enough to find {secret}."
