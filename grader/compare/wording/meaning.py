"""Judges whether other fixed words still give the same answer."""

import difflib
from collections.abc import Collection, Iterable

from grader.compare.wording.line import Line, words_in
from grader.compare.wording.model import Family, Wording, Words
from grader.compare.wording.vocabulary import FILLERS, NEGATIONS, contradicts, is_known, usual_words

_TYPO_LIKENESS = 0.8


def says_the_same(
    expected: Line, actual: Line, family: Family, wording: Wording, constant: Collection[str]
) -> bool:
    """Return whether a line's fixed words reword the golden line's, and give no other answer.

    `constant` holds the words that the student's program prints in every run.
    """
    if "".join(expected.words) == "".join(actual.words):
        return not _has_moved_label(expected, actual, wording)
    meant = usual_words(expected.words)
    said = _understood(actual.words, expected.words, wording)
    wanted, found = _content(meant), _content(said)
    rivals = [usual_words(answer) for answer in wording.answers if answer != expected.words]
    if (
        _negations(said) != _negations(meant)
        or contradicts(found - wanted, wanted)
        or _has_moved_label(expected, actual, wording)
        or any(_borrows(found, wanted, _content(rival)) for rival in rivals)
    ):
        return False
    if family.is_choice and family.words:
        # With the right values, some of its words will do, if no other answer could have them.
        alike = (rival for rival in rivals if _negations(rival) == _negations(meant))
        is_shortened = bool(expected.values and found) and found <= wanted
        is_told_apart = is_shortened and not any(map(found.issubset, alike))
        return is_told_apart or _is_same_choice(meant, said, rivals)
    only_adds = bool(wanted) and wanted <= found
    return only_adds or all(word in constant for word in _content(actual.words) - {*expected.words})


def is_taken_for(rival: Words, expected: Words, said: Words) -> bool:
    """Return whether a message has more of a rival's own words than of the expected one's."""
    theirs, wanted, found = (_content(usual_words(words)) for words in (rival, expected, said))
    return len(found & (theirs - wanted)) > len(found & (wanted - theirs))


def resembles_an_answer(said: Words, wording: Wording) -> bool:
    """Return whether a line could be taken for one of the reference's answers, or its opposite."""
    found = _content(usual_words(said)) or set(said)
    for answer in map(usual_words, wording.answers):
        known = _content(answer) or set(answer)
        if found <= known or 2 * len(found & known) >= len(found | known):
            return True
        if found & known and contradicts(found - known, known):
            return True
    return False


def _content(words: Iterable[str]) -> set[str]:
    return set(words) - FILLERS


def _negations(words: Words) -> int:
    return sum(word in NEGATIONS for word in words)


def _understood(said: Words, expected: Words, wording: Wording) -> Words:
    """Return `usual_words` of what was said, with typos and abbreviations mended."""
    known = {word for answer in wording.answers for word in answer}

    def mended(word: str) -> str:
        if word in known or is_known(word):
            return word
        lacking = [meant for meant in expected if meant[0] == word[0] and meant not in said]
        near = [meant for meant in lacking if meant.replace("'", "") == word]
        lacking = [meant for meant in lacking if not _negations(usual_words((meant,)))]
        near = near or [meant for meant in lacking if meant.startswith(word)]
        near = near or difflib.get_close_matches(word, lacking, 1, _TYPO_LIKENESS)
        return near[0] if near else word

    return usual_words(tuple(map(mended, said)))


def _has_moved_label(expected: Line, actual: Line, wording: Wording) -> bool:
    """Return whether a word goes with another value, as in "min 5, max 2" for "max 5, min 2"."""
    if len(expected.values) < 2:
        is_shuffled = sorted(expected.words) == sorted(actual.words)
        return is_shuffled and expected.words != actual.words
    wanted = [_content(usual_words(words_in(gap.casefold()))) for gap in expected.gaps]
    found = [
        _content(_understood(words_in(g.casefold()), expected.words, wording)) for g in actual.gaps
    ]
    known = set().union(*wanted)
    return any((has - needs) & known for needs, has in zip(wanted, found, strict=True))


def _borrows(found: set[str], wanted: set[str], rival: set[str]) -> bool:
    """Return whether a line's words speak for a rival answer as much as for the wanted one."""
    borrowed = found & (rival - wanted)
    if not borrowed:
        return False
    return borrowed == rival - wanted or len(borrowed) >= len(found & (wanted - rival))


def _is_same_choice(expected: Words, said: Words, rivals: list[Words]) -> bool:
    """Return whether a line keeps what sets one of the fixed answers apart from the others."""
    found, wanted = set(said), set(expected)
    related = [set(rival) for rival in rivals if not found.isdisjoint(rival)]
    if any(len(found ^ rival) <= len(found ^ wanted) for rival in related):
        return False
    telling = _content(wanted) or wanted
    if alike := [rival for rival in rivals if not telling.isdisjoint(rival)]:
        own = telling - telling.intersection(*alike)
        # Without words of its own, it is told by what it lacks, as "passed" is from "not passed".
        return own <= found if own else not telling.isdisjoint(found)
    kept, lost = len(telling & found), len(telling - found)
    is_only_shorter = _content(found) <= wanted
    return not lost or (is_only_shorter and kept > lost)
