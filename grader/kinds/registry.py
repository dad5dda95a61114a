"""The kinds of case. A case is of the first kind that accepts its keys."""

from grader.kinds.call import Call
from grader.kinds.dialogue import Dialogue
from grader.kinds.player import Player
from grader.kinds.session import Session
from grader.kinds.student_tests import StudentTests
from grader.kinds.test import Test
from grader.suite.case import Kind

# A player may have a `call`, so it comes before Call. Dialogue accepts any case, so it comes last.
KINDS: tuple[type[Kind], ...] = (Player, Call, Session, Test, StudentTests, Dialogue)
