import pytest

from assistant.citations import check
from ingest import Passage

SOURCES = {1: Passage("/a.md", "Ferry 10 leaves at 09:15 and is back at 5:45 pm. Gates shut at 9.")}


@pytest.mark.parametrize("time", ["09:15", "9:15", "9:15 a.m.", "17:45", "5:45 pm"])
def test_a_time_may_be_written_another_way(time):
    assert check(f"The ferry sails at {time} [1].", SOURCES).unsupported == []


@pytest.mark.parametrize("time", ["10:15", "09:45", "9:15 pm", "21:15", "05:45"])
def test_the_parts_of_a_time_do_not_vouch_for_another(time):
    [verdict] = check(f"The ferry sails at {time} [1].", SOURCES).unsupported
    assert verdict.reason == f"{time} is not in [1]"
