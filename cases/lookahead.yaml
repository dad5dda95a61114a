title: Looking ahead
reference: ../reference/lookahead.py
template: ../student_template/lookahead.py
handout: lookahead.md
files: [../reference/games.py, ../reference/play_nim.py]
setup: from games import KALAH, TIC_TAC_TOE; from play_nim import play_nim
ignore: printed

skills:
  value: {points: 35, about: minimax_value is right for tic-tac-toe}
  turns: {points: 30, about: "and for Kalah, where a player can move twice"}
  best-move: {points: 35, about: "best_move gives a best move, or None"}

cases:
  - skills: value
    call: minimax_value(TIC_TAC_TOE, "$board", $depth)
    cases:
      - each: {board: [XX.OO...., XX.OO.X.., XO..X...O], depth: [0, 1, 3]}
      - each: {board: [XXXOO...., XOXXOOOXX, XO.......], depth: [6]}
      - each: {board: [X...O...X, X.O.X.O.., OX..X...., .X.......], depth: [2, 5]}
        hidden: true

  - skills: turns
    call: minimax_value(KALAH, $state, $depth)
    cases:
      - each:
          state: [KALAH.START, "((2, 0, 1, 0, 1, 2, 1, 0), False)"]
          depth: [1, 2, 4]
      - each:
          state: ["((1, 2, 0, 0, 1, 1, 2, 60), True)", "((1, 2, 1, 60, 1, 1, 2, 0), False)"]
          depth: [2]
      - generate: &small-kalah
          state: tuples(tuples(*[integers(0, 4)] * 8), booleans())
          depth: integers(1, 5)
        count: 8
        hidden: true

  - skills: best-move
    call: best_move($position)
    any_of: best_moves($position) or [None]
    cases:
      - each:
          position:
            - TIC_TAC_TOE, "XX.OO....", 1
            - TIC_TAC_TOE, ".XXOO....", 1
            - TIC_TAC_TOE, "XX.OO.X..", 1
            - TIC_TAC_TOE, "OO..X..X.", 2
            - TIC_TAC_TOE, "X...O...X", 4
            - TIC_TAC_TOE, "XXXOO....", 3
            - KALAH, KALAH.START, 1
            - KALAH, KALAH.START, 3
            - KALAH, ((1, 2, 0, 0, 1, 1, 2, 60), True), 2
            - KALAH, ((1, 2, 1, 60, 1, 1, 2, 0), False), 2
            - KALAH, ((2, 0, 1, 0, 1, 2, 1, 0), False), 3
      - call: best_move(KALAH, $state, $depth)
        any_of: best_moves(KALAH, $state, $depth) or [None]
        generate: *small-kalah
        count: 8
        hidden: true

  - skills: best-move
    name: a game of Nim from $piles
    call: play_nim(best_move, [$piles])
    player: nim_player.py
    public: true
    input: [$piles]
    cases:
      - each: {piles: ["1, 2, 2", "2, 2", "1, 1, 3"]}
      - each: {piles: ["2, 4", "1, 2, 3"]}
        hidden: true

mistakes:
  alternate the levels:
    hint: In Kalah a player can move twice in a row. Ask `game.max_to_move` at every state.
    loses: [turns, best-move]
    edit:
      "def minimax_value(game: Game, state: Any, depth: int) -> int:": |-
        def minimax_value(game, state, depth, high=None):
            high = game.max_to_move(state) if high is None else high
      "depth - 1) for move in moves]": "depth - 1, not high) for move in moves]"
      "if game.max_to_move(state) else min": "if high else min"
  always take the maximum:
    hint: On MIN's turn, take the smallest value.
    loses: [value, turns, best-move]
    edit: {"else min(values)": "else max(values)"}
  look one move too far:
    hint: At depth 0, return the score without trying any move.
    loses: [value, turns, best-move]
    edit: {"depth == 0": "depth < 0"}
  miss the end of the game:
    hint: When there are no moves, the game is over. Return its score, whatever the depth.
    loses: [value, turns, best-move]
    edit: {" or not moves": ""}
  return the value for the move:
    hint: "`best_move` returns the move itself, not its value."
    loses: [best-move]
    edit: {"return best[0] if": "return minimax_value(game, state, depth) if"}
  choose MAX's move for MIN:
    hint: On MIN's turn, the best move is the one with the smallest value.
    loses: [best-move]
    edit:
      "target = minimax_value(game, state, depth)": >-
        target = max((minimax_value(game, game.after(state, move), depth - 1)
        for move in game.moves(state)), default=0)
