title: Solving Nim
reference: ../reference/nim_solver.py
template: ../student_template/nim_solver.py
handout: nim-solver.md

skills:
  moves: {points: 25, judges: children, about: every node has the right children}
  values: {points: 25, judges: value, about: every node has the right score}
  best-move: {points: 10, judges: best, about: "a winning move, or none"}
  depth: {points: 5, judges: depth, about: the length of the longest game}
  levels: {points: 10, judges: level, about: MAX and MIN alternate}
  layout: {points: 10, judges: layout, about: "connectors, bars and order are as specified"}
  input: {points: 10, judges: input, about: asks until it gets whole numbers above 0}
  wording:
    points: 5
    judges: [prompts, ending]
    all_or_nothing: true
    about: the assignment's prompt, and no other question

compare:
  labels: {level: [MAX, MIN], value: recorded}
  spellings: {MAX: Max, MIN: Min}
  lines: {best: "Best move:", depth: "Depth:"}

cases:
  - skills: [moves, values, best-move, depth, levels, layout, wording]
    name: piles $piles
    input: [$piles]
    cases:
      - each: {piles: [1, 3, 1 2, 1 1 1, 2 2, 1 2 2, 1 2 3, 2 2 3]}
      - each: {piles: [5, 1 1 1 1, 2 3 3, 1 3 5]}
        hidden: true

  - skills: [input, wording]
    cases:
      - {name: a word, input: [abc, 1 2]}
      - {name: a word among numbers, input: [1 two, 1 2]}
      - {name: an empty line, input: ["", 1 2]}
      - {name: a zero, input: [0, 2 0, 1 2]}
      - {name: a negative number, input: [3 -1, 1 2]}
      - {name: a decimal, input: [1.5 2, 1 2]}
      - {name: unsorted piles with extra spaces, input: [" 2  1 "]}
      - {name: two digits, input: [10]}
      - {name: many refusals, input: [a, 0, "", -1, b, 0 0, 2.0, x y, "", 0, c, -2 2, 2]}

# No case has more than two winning moves, so the first and the last are all of them.
also_right:
  - edit: {"winning[0]": "winning[-1]"}

mistakes:
  let the last toothpick win:
    hint: Whoever takes the last toothpick loses, so a leaf scores 0 at MAX and 1 at MIN.
    loses: [values, best-move]
    edit: {"max(values, default=0)": "max(values, default=1)", "min(values, default=1)": "min(values, default=0)"}
  take the maximum at every level:
    hint: At a MIN node, take the smallest score of the children.
    loses: [values, best-move]
    edit: {"min(values, default=1)": "max(values, default=1)"}
  keep equal siblings:
    hint: Equal piles lead to the same state. Keep it only once.
    loses: [moves]
    edit: {" and state not in states": ""}
  keep empty piles:
    hint: Drop a pile when it becomes empty.
    loses: [moves, best-move]
    edit: {"size for size in after if size)": "after) if any(after) else []"}
  leave the children unsorted:
    hint: Put the children in ascending order. Python's `sorted` can sort a list of lists.
    loses: [layout]
    edit: {"return sorted(states)": "return states"}
  count nodes for the depth:
    hint: The depth counts moves, not nodes, so a leaf has depth 0.
    loses: [depth]
    edit: {"self.children), default=0)": "self.children), default=1)"}
  name a move that loses:
    hint: When no child scores 1, print "none".
    loses: [best-move]
    edit: {'if winning else "none"': 'if winning else root.children[0].piles if root.children else "none"'}
  accept a pile of 0:
    hint: Every pile must be above 0.
    loses: [input]
    edit: {"min(piles) > 0": "min(piles) >= 0"}
  leave the piles unsorted:
    hint: Sort the piles that were typed.
    loses: [input]
    edit: {"return sorted(piles)": "return piles"}
