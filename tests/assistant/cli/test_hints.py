import pytest

from tests.support.cli import ibid
from tests.support.files import save


@pytest.mark.parametrize(
    ("question", "command"),
    [
        ("Summarise lease.txt", "summarize"),
        ("What changed between lease.txt and draft.txt?", "compare"),
        ("When can the rent change in lease.txt?", None),
    ],
)
def test_quoting_names_the_command_for_a_job_over_whole_files(question, command):
    save("lease.txt", "The rent is 900 a month. It can change in March.")
    notices = ibid("ask", "--from", "lease.txt", question).err
    named = [each for each in ("summarize", "compare") if f"`ibid {each} " in notices]
    assert named == ([command] if command else [])
