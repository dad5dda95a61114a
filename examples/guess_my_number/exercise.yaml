reference: guesser.py
cases:
  - player: guess.py
    input: [$secret]
    each: {secret: [1, 2, 37, 50, 99, 100]}
    public: true
