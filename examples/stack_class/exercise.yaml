reference: stack.py
cases:
  - call: len(Stack())
  - call: s = Stack(); s.push(1); s.push(2); [s.pop(), len(s), s.pop()]
  - call: s = Stack(); s.push(1); len(Stack())
  - call: Stack().pop()
    raises: IndexError
