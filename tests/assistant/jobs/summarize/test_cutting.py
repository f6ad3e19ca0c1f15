import random
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.jobs.summarize.cutting import passages_of
from assistant.jobs.summarize.packing import pack
from ingest import Place, Section


def packed(items, room=400):
    groups = pack([(0, item) for item in items], lambda a, b: sum(map(len, items[a:b])) <= room)
    return [tuple(items[group]) for group in groups]


def test_groups_hold_everything_are_well_filled_and_an_insertion_disturbs_few():
    chance = random.Random(1)
    items = [chance.randbytes(chance.randint(5, 40)).hex() for _ in range(600)]
    before = packed(items)
    assert [item for group in before for item in group] == items
    assert all(len("".join(group)) <= 400 for group in before)
    assert all(len("".join(one + other)) > 400 for one, other in pairwise(before))
    new = [
        len(set(packed([*items[:at], "x" * 50, *items[at:]])) - set(before))
        for at in range(0, 600, 10)
    ]
    assert max(new) <= 4 and sum(new) / len(new) < 2


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(["", "Rent. ", "Due now. " * 40, "租" * 200]), max_size=5))
)
def test_passages_hold_all_of_the_text_on_the_lines_that_they_name(blocks):
    lines, sections = [], []
    for block in blocks:
        block = ["# Heading", *block, "End."]
        place = Place(lines=(len(lines) + 1, len(lines) + len(block)), headings=("Heading",))
        sections.append(Section("\n".join(block) + "\n", place))
        lines += [*block, ""]
    passages = [passage for passage, _ in passages_of("a.md", sections, 300)]
    assert "".join("".join(p.text for p in passages).split()) == "".join("".join(lines).split())
    for passage in passages:
        assert len(passage.text.encode()) <= 300
        first, last = passage.place.lines
        assert passage.text in "\n".join(lines[first - 1 : last])
