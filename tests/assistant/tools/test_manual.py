import re
import tomllib
from pathlib import Path

import pytest

from assistant.evaluation import read_questions
from assistant.mcp.connection import ServerSettings
from assistant.tools import ToolSet
from assistant.tools.calculator import calculate
from assistant.tools.documents import DocumentTools
from assistant.tools.notes import Notes
from assistant.tools.workspace import Workspace

DOCS = Path(__file__).parents[3] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "example", blocks("tools.md", "python"), ids=lambda example: str(len(example))
)
def test_the_examples_run(example):
    exec(example, {"__name__": "example"})


def test_every_tool_is_listed_with_its_arguments(retriever):
    manual = (DOCS / "tools.md").read_text("utf-8")
    tools = ToolSet([DocumentTools(retriever), calculate, Notes(), Workspace.in_memory()])
    for tool in tools.offered():
        assert f"`{tool.name}({', '.join(tool.schema['properties'])})`" in manual


def test_the_sample_servers_and_questions_are_valid(tmp_path):
    servers = tomllib.loads(blocks("mcp.md", "toml")[0])["mcp_servers"]
    assert [ServerSettings(**table).trusted for table in servers.values()] == [["forecast"], False]
    (tmp_path / "q").write_text(blocks("evaluation.md", "json")[0])
    questions = read_questions(tmp_path / "q", labelled=True)
    assert [question.answerable for question in questions] == [True, True, False]
