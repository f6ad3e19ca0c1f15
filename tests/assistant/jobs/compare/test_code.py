"""In code, spacing and the exact signs have meaning."""

import random

import pytest

from tests.assistant.jobs.compare.conftest import compared

LOOP = "for item in items:\n    pack(item)\n    ship(item)\n"
DEDENTED = LOOP.replace("    ship", "ship")


@pytest.mark.parametrize(
    ("old", "new", "extension", "marked"),
    [
        (LOOP, DEDENTED, "py", "[-    ship-]{+ship+}(item)"),
        ("a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n", "yaml", "[-  c-]{+c+}: 2"),
        ("all:\n\tmake\n", "all:\n    make\n", "mk", "[-\tmake-]{+    make+}"),
        ("rm -r /tmp/x\n", "rm -r / tmp/x\n", "sh", "rm -r /[-tmp-]{+ tmp+}/x"),
        ("ls --all\n", "ls -all\n", "sh", "ls [----]{+-+}all"),
        ('["--all"]', '["-all"]', "json", '["[----]{+-+}all"]'),
        ("a = 1  # x\nb = 2\n", "a = 1  # x b = 2\n", "py", "a = 1  # x[-b-]{+ b+} = 2"),
        (
            f"Do:\n\n```\n{LOOP}```\n",
            f"Do:\n\n```\n{DEDENTED}```\n",
            "md",
            "[-    ship-]{+ship+}(item)",
        ),
        (
            "index:\n  low: 1\n  high: 2\nreal:\n  low: 8\n  high: 7\n",
            "index:\n  low: 1\n  high: 3\nreal:\n  low: 8\n  high: 7\n",
            "yaml",
            "  high: [-2-]{+3+}",
        ),
    ],
)
def test_a_change(marks, old, new, extension, marked):
    assert marks(old, new, extension) == [marked]


@pytest.mark.parametrize(
    ("old", "new", "extension"),
    [
        (LOOP, LOOP.replace("\n", "  \r\n\r\n"), "py"),
        ('{"a":1,"b":[1,2]}', '{\n  "a": 1,\n  "b": [1, 2]\n}', "json"),
        (f"Do it like\nthis:\n\n```\n{LOOP}```\n", f"Do it\nlike this:\n\n```\n{LOOP}```\n", "md"),
    ],
)
def test_no_change(marks, old, new, extension):
    assert marks(old, new, extension) == []


@pytest.mark.parametrize("seed", range(5))
def test_just_the_lines_whose_indentation_changed_are_listed(seed):
    chance = random.Random(seed)
    old = [f"{'  ' * chance.randrange(3)}key{number}: {number % 3}" for number in range(40)]
    edited = sorted(chance.sample(range(40), 6))
    new = ["  " * (number in edited) + line for number, line in enumerate(old)]
    changes = compared("\n".join(old), "\n".join(new), "yaml").changes
    assert [(each.old, each.new) for each in changes] == [(old[n], new[n]) for n in edited]
    assert all("indentation" in each.remark for each in changes)
