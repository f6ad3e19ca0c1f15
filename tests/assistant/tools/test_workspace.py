import asyncio
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from assistant.tools import Risk, line_search
from assistant.tools.workspace import Workspace
from ingest.errors import IbidError
from ingest.text.secrets import BLANKED
from tests.support.tools import User, run

FILES = {"plan.md": "one\ntwo\nthree\n", "src/app/main.py": "print(1)\n"}


@pytest.fixture
def root(tmp_path):
    for name, text in FILES.items():
        (tmp_path / "work" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "work" / name).write_text(text)
    (tmp_path / "work-private").mkdir()
    (tmp_path / "work-private" / "diary.txt").write_text("dear diary")
    return tmp_path / "work"


@pytest.fixture(params=["disk", "memory"])
def files(request, root):
    return Workspace(root) if request.param == "disk" else Workspace.in_memory(FILES)


def test_reading_needs_no_consent(files):
    assert run(files, "read_file", path="src/../plan.md").text == FILES["plan.md"]
    assert run(files, "read_file", path="plan.md", lines="2-").text == "two\nthree"
    assert run(files, "list_files").text == "plan.md\nsrc/"
    assert run(files, "tree", path=".").text == "plan.md\nsrc/\n  app/\n    main.py"
    assert run(files, "file_exists", path="src/app").text == "true"
    assert run(files, "file_exists", path="src/other").text == "false"
    found = run(files, "search_in_file", path="plan.md", pattern="^T")
    assert found.text == "Matching lines: 2.\n2: two\n3: three"


def test_each_change_is_shown_with_its_risk(files):
    user = User()
    run(files, "write_file", user, path="new/a.txt", content="hi\n")
    run(files, "write_file", user, path="plan.md", content="one\n2\nthree\n")
    run(files, "delete_file", user, path="src/app/main.py")
    assert [(request.risk, request.summary) for request in user.asked] == [
        (Risk.WRITE, "Create new/a.txt"),
        (Risk.DESTROY, "Overwrite plan.md"),
        (Risk.DESTROY, "Delete src/app/main.py"),
    ]
    assert user.asked[1].diff.endswith(" one\n-two\n+2\n three")
    assert user.asked[2].diff.endswith("-print(1)")
    assert run(files, "read_file", path="new/a.txt").text == "hi\n"
    assert run(files, "file_exists", path="src/app/main.py").text == "false"


def test_a_refusal_changes_nothing(files):
    assert run(files, "write_file", User(False), path="plan.md", content="").is_error
    assert run(files, "delete_file", path="plan.md").is_error
    assert run(files, "read_file", path="plan.md").text == FILES["plan.md"]


def test_the_second_of_two_parallel_writes_is_an_overwrite(files):
    user = User()

    async def both():
        calls = [{"path": "a.txt", "content": text} for text in "12"]
        await asyncio.gather(*(files.run("write_file", call, consent=user) for call in calls))

    asyncio.run(both())
    assert [request.risk for request in user.asked] == [Risk.WRITE, Risk.DESTROY]


def test_a_file_saved_while_the_user_is_asked_is_kept(root):
    def save_then_agree(request):
        (root / "a.txt").write_text("mine")
        return True

    assert run(Workspace(root), "write_file", save_then_agree, path="a.txt", content="x").is_error
    assert (root / "a.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("read_file", {"path": "gone.txt"}, "has no file gone.txt"),
        ("read_file", {"path": "src"}, "is a folder"),
        ("read_file", {"path": "plan.md", "lines": "9"}, "ends at line 3"),
        ("delete_file", {"path": "."}, "is a folder"),
        ("write_file", {"path": "src", "content": ""}, "is a folder"),
        ("write_file", {"path": "plan.md/a", "content": ""}, "is a file"),
        ("tree", {"path": ".."}, "outside the workspace"),
        ("file_exists", {"path": "/"}, "outside the workspace"),
    ],
)
def test_mistakes_are_named_before_the_user_is_asked(files, name, arguments, message):
    user = User()
    assert message in run(files, name, user, **arguments).text
    assert user.asked == []


STEPS = ["..", ".", "src", "out", "loop", "work-private", "diary.txt", "diary-link", "dangling"]


@pytest.fixture
def linked(root):
    private = root.parent / "work-private"
    (root / "out").symlink_to(private)
    (root / "diary-link").symlink_to(private / "diary.txt")
    (root / "dangling").symlink_to(private / "new.txt")
    (root / "loop").symlink_to("loop")
    return private


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(steps=st.lists(st.sampled_from(STEPS), min_size=1, max_size=4))
def test_no_path_leaves_the_workspace(root, linked, steps):
    files = Workspace(root)
    for path in ["/".join(steps), str(root.joinpath(*steps)), "loop/../" + "/".join(steps)]:
        assert "dear" not in run(files, "read_file", path=path).text
        run(files, "write_file", User(), path=path, content="spoilt")
        run(files, "delete_file", User(), path=path)
    assert sorted(os.listdir(root.parent)) == ["work", "work-private"]
    assert [(file.name, file.read_text()) for file in linked.iterdir()] == [
        ("diary.txt", "dear diary")
    ]


def test_links_are_listed_but_not_followed(root, linked):
    listing = run(Workspace(root), "tree").text
    assert "out (link)" in listing
    assert "diary.txt" not in listing


def test_deleting_a_link_keeps_its_target(root):
    (root / "alias").symlink_to("plan.md")
    run(Workspace(root), "delete_file", User(), path="alias")
    assert sorted(os.listdir(root)) == ["plan.md", "src"]


def test_overwriting_spares_a_hard_link_and_keeps_the_mode(root, linked):
    os.link(linked / "diary.txt", root / "hard")
    (root / "hard").chmod(0o750)
    run(Workspace(root), "write_file", User(), path="hard", content="new")
    assert (linked / "diary.txt").read_text() == "dear diary"
    assert (root / "hard").stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_in_any_encoding(root, encoding):
    text = "Die Größe der Küche beträgt zwölf Quadratmeter.\n"
    (root / "a.txt").write_text(text, encoding, newline="\r\n")
    assert run(Workspace(root), "read_file", path="a.txt").text == text


@pytest.mark.parametrize("name", [".env", "app/.env.local", ".aws/config", "id_rsa"])
def test_credentials_are_not_read(name):
    result = run(Workspace.in_memory({name: "TOKEN=abc"}), "read_file", path=name)
    assert "credential file" in result.text


def test_a_pattern_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(line_search, "PATTERN_SECONDS", 0.5)
    files = Workspace.in_memory({"a.txt": "a" * 60 + "!"})
    for pattern in ("(a|aa)+$", "((a{999}){999}){999}"):
        assert "simpler pattern" in run(files, "search_in_file", path="a.txt", pattern=pattern).text


def test_the_workspace_must_be_a_folder(tmp_path):
    with pytest.raises(IbidError, match="not a folder"):
        Workspace(tmp_path / "missing")


SETTINGS = "a:\n  password: hunter2\nb:\n  password: tulip77\nport: 1\n"


def test_a_rewritten_file_keeps_the_secrets_that_the_model_never_saw(root):
    (root / "app.yaml").write_text(SETTINGS)
    files, user = Workspace(root), User()
    seen = run(files, "read_file", path="app.yaml").text
    assert seen.count(BLANKED) == 2 and "hunter2" not in seen
    assert "hunter2" not in run(files, "search_in_file", path="app.yaml", pattern="pass").text
    run(files, "write_file", user, path="app.yaml", content="# New\n" + seen.replace("1", "2"))
    assert (root / "app.yaml").read_text() == "# New\n" + SETTINGS.replace("port: 1", "port: 2")
    assert user.asked[0].summary == "Overwrite app.yaml"


@pytest.mark.parametrize(
    "content", ["a:\n  pw: §\nb:\n  password: §\n", "b:\n  password: §\n", "note: §\n"]
)
def test_a_placeholder_never_replaces_a_secret(root, content):
    (root / "app.yaml").write_text(SETTINGS)
    content = content.replace("§", BLANKED)
    result = run(Workspace(root), "write_file", User(), path="app.yaml", content=content)
    assert "would be lost" in result.text
    assert (root / "app.yaml").read_text() == SETTINGS


def test_the_user_is_told_when_secrets_would_go():
    user = User()
    for name, arguments in {"write_file": {"content": "port: 2\n"}, "delete_file": {}}.items():
        run(Workspace.in_memory({"app.yaml": SETTINGS}), name, user, path="app.yaml", **arguments)
    assert ["lose secrets" in request.summary for request in user.asked] == [True, True]


def test_ibids_own_settings_are_not_read(root, monkeypatch):
    monkeypatch.setenv("IBID_CONFIG", str(root / "plan.md"))
    assert "own settings" in run(Workspace(root), "read_file", path="plan.md").text
