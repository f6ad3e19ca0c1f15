"""Which numbers became which, and whether the cross-references followed them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from assistant.jobs.compare.alignment import Edit
from assistant.jobs.compare.layout.numbering import NumberLabel
from assistant.jobs.compare.layout.references import CLAUSE_WORDS, Reference
from assistant.jobs.compare.version import Version

WORDS_TRIED = 4
"""A clause is recognised by any of its first few words, as the very first may have changed."""
_JOINTS = ("and", "or", "to", "through", "-")


class Renumbering:
    def __init__(self, old: Version, new: Version, partners: Sequence[int]) -> None:
        """`partners` has the new position of each old token, or -1."""
        self._old, self._new, self._partners = old, new, partners
        self._label_starts = [label.layout_span.start for label in old.labels]
        self._targets: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self.pairs: list[tuple[str, str]] = []
        for before, after in self._paired_labels():
            self._targets[before.word, before.name].add(after.name)
            if _own_number(before.name) != _own_number(after.name):
                self.pairs.append((before.name, after.name))

    def explains(self, edit: Edit) -> bool:
        """Whether it is two references that differ only as the numbers of their clauses do."""
        old_token, new_token = edit.old_start, edit.new_start
        before, after = self._old.references.get(old_token), self._new.references.get(new_token)
        if (
            not (before and after and edit.sizes == (1, 1))
            or before.is_external
            or after.is_external
        ):
            return False
        wording = self._old.keys[old_token], self._new.keys[new_token]
        joints = [[w for w in each.split() if w in _JOINTS] for each in wording]
        return self._followed(before) == after.names and joints[0] == joints[1]

    def stale_references(self) -> Iterator[tuple[int, Reference, tuple[str, ...]]]:
        """Those that kept a number which their clause lost: where, and what they should say."""
        for token, reference in self._old.references.items():
            names = self._followed(reference)
            if (
                names != reference.names
                and not reference.is_external
                and self._partners[token] >= 0
            ):
                yield self._partners[token], reference, names

    def _followed(self, reference: Reference) -> tuple[str, ...]:
        return tuple(self._new_name(reference, name) for name in reference.names)

    def _new_name(self, reference: Reference, name: str) -> str:
        if not name.startswith("("):
            return self._renamed(reference.word, name)
        # An item of the clause in which the reference stands.
        at = bisect_left(self._label_starts, reference.start)
        for clause in _with_parents(self._old.labels[at - 1].name if at else ""):
            if ("", clause + name) in self._targets:
                items = self._renamed("", clause + name).split("(")
                return "(" + "(".join(items[-name.count("(") :])
        return name

    def _renamed(self, word: str, name: str) -> str:
        parent, bracket, _ = name.rpartition("(")
        if not bracket:
            return self._target(word, name) or name
        return self._renamed(word, parent) + _own_number(self._target("", name) or name)

    def _target(self, word: str, name: str) -> str | None:
        """None if several parts had that number and they fared differently."""
        targets = self._targets.get((word, name))
        if not targets and word in ("", *CLAUSE_WORDS):
            targets = self._targets.get(("", name))
        return next(iter(targets)) if targets and len(targets) == 1 else None

    def _paired_labels(self) -> Iterator[tuple[NumberLabel, NumberLabel]]:
        waiting: defaultdict[int, list[NumberLabel]] = defaultdict(list)
        for label in self._new.labels:
            waiting[self._new.token_at(label.layout_span.start)].append(label)
        for label in self._old.labels:
            token = self._old.token_at(label.layout_span.start)
            for distance, partner in enumerate(self._partners[token : token + WORDS_TRIED]):
                if partner >= 0 and (labels := waiting.get(partner - distance)):
                    yield label, labels.pop(0)
                    break


def _own_number(name: str) -> str:
    return name[max(name.rfind("("), 0) :]


def _with_parents(name: str) -> Iterator[str]:
    """From 4(b)(i) up to 4."""
    yield name
    while "(" in name:
        yield (name := name.rpartition("(")[0])
