import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from ingest.discovery import scan as scanning
from ingest.discovery.file_filter import FileFilter
from ingest.discovery.rules import Rule, Rules
from tests.support.files import save


def folder(*names, ignore=None):
    for name, text in (dict.fromkeys(names, "words") | (ignore or {})).items():
        save(f"docs/{name}", text)
    return Path("docs").resolve()


def scan(root, include=(), exclude=()):
    rule = Rule(str(root)).adding(include, exclude)
    return scanning.scan(str(root), FileFilter(Rules([rule])))


def found(root, **patterns):
    return {Path(path).relative_to(root).as_posix() for path in scan(root, **patterns).files}


def reasons(root):
    return {Path(p.source).relative_to(root).as_posix(): p.reason for p in scan(root).skipped}


def test_what_is_left_out_by_default_is_named_with_a_reason():
    kept = {"a.md", "vendor/contract.pdf", "env/report.txt", "Ünï cödé [1]*.TXT"}
    root = folder(
        *kept,
        *(".env", ".git/config", "node_modules/x/a.js", "py/pyvenv.cfg", "py/a.py", "~$plan.docx"),
        *("id_rsa", "Server.PEM", "credentials.json", "tool.exe", "draft.md", "out/a.md"),
        ignore={".gitignore": "out/\n", ".ibidignore": "draft.*\n"},
    )
    assert found(root) == kept
    assert reasons(root) == {
        **dict.fromkeys([".env", ".git", ".gitignore", ".ibidignore"], "hidden"),
        **dict.fromkeys(["node_modules", "py"], "a folder of dependencies or caches"),
        **dict.fromkeys(["id_rsa", "Server.PEM", "credentials.json"], "a key or credential file"),
        "~$plan.docx": "an Office lock file",
        "tool.exe": "a binary file",
        "draft.md": "named in .ibidignore",
        "out": "named in .gitignore",
    }


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ({"include": ["*.md"]}, {"a.md", "sub/c.MD"}),
        ({"include": ["sub"]}, {"sub/c.MD"}),
        ({"include": ["docs/sub/*.md"]}, {"sub/c.MD"}),
        ({"include": [".notes"]}, {"a.md", "b.txt", "sub/c.MD", ".notes/d.md"}),
        ({"include": ["out"]}, {"a.md", "b.txt", "sub/c.MD", "out/e.md"}),
        ({"exclude": ["sub/", "*.TXT"]}, {"a.md"}),
        ({"include": ["*.md"], "exclude": ["a.*"]}, {"sub/c.MD"}),
    ],
)
def test_include_and_exclude(patterns, expected):
    names = "a.md", "b.txt", "sub/c.MD", ".notes/d.md", "out/e.md"
    assert found(folder(*names, ignore={".gitignore": "out/"}), **patterns) == expected


def test_ibidignore_can_take_back_what_gitignore_names():
    ignore = {".gitignore": "*.pdf", ".ibidignore": "!keep.pdf".encode("utf-16")}
    assert found(folder("keep.pdf", "drop.pdf", ignore=ignore)) == {"keep.pdf"}


def test_a_repositorys_ignore_file_holds_below_it_unless_it_names_the_folder_asked_for():
    names = ".git/HEAD", "notes/a.md", "notes/b.log", "out/deep/c.log", "data/d.md"
    root = folder(*names, ignore={".gitignore": "*.log\nout/\ndata/*\n"})
    assert found(root / "notes") == {"a.md"}
    assert found(root / "out/deep") == {"c.log"}
    assert found(root / "data") == {"d.md"}


@pytest.mark.skipif(os.name != "posix", reason="makes links and a pipe")
def test_links_are_not_followed_unless_asked_for():
    root = folder("a.md")
    (root / "outside").symlink_to(save("elsewhere/b.md", "words").parent)
    (root / "loop").symlink_to(root)
    (root / "broken").symlink_to("nowhere")
    os.mkfifo(root / "pipe")
    assert found(root) == {"a.md"}
    assert reasons(root)["outside"] == "a link that leads out of the folder"
    assert reasons(root).keys() == {"outside", "loop", "broken", "pipe"}
    assert found(root, include=["outside"]) == {"a.md", "outside/b.md"}


def test_a_file_named_directly_may_be_hidden_but_not_a_secret():
    root = folder(".plan.md", "id_rsa")
    assert scan(root / ".plan.md").files
    assert not scan(root / "id_rsa").files


def test_an_ibidignore_holds_however_far_above_the_root_it_is():
    ignore = {".ibidignore": "hr/\n*.XLSX\n", "2026/.gitignore": "!*.xlsx"}
    root = folder("2026/a.md", "2026/hr/b.md", "2026/hr/c.xlsx", "2026/d.xlsx", ignore=ignore)
    assert found(root / "2026") == {"a.md"}
    assert found(root / "2026/hr") == {"b.md"}


def test_only_its_own_name_brings_back_what_ibidignore_names():
    root = folder(".plan.md", ".diary.md", ignore={".ibidignore": ".diary.md"})
    assert found(root, include=[".*.md"]) == {".plan.md"}
    assert found(root, include=[".diary.md"]) == {".diary.md"}


def test_an_ignore_file_that_cannot_be_read_lets_nothing_through():
    root = folder("a.md", ignore={".ibidignore": bytes(range(256))})
    assert not scan(root).files
    assert [problem.reason for problem in scan(root).unreadable] == [".ibidignore is not text"]


def test_ibids_own_settings_are_never_read(monkeypatch):
    root = folder("a.md", "config.toml")
    monkeypatch.setenv("IBID_CONFIG", str(root / "config.toml"))
    assert found(root, include=["config.toml", "*.md"]) == {"a.md"}
    assert not scan(root / "config.toml").files


@pytest.mark.skipif(not shutil.which("git"), reason="uses git")
def test_gits_other_lists_and_its_letter_case_are_honoured(monkeypatch):
    root = folder("sub/a.md", "sub/mine.md", "sub/Draft.MD", "sub/b.tmp")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(save("xdg/git/ignore", "*.tmp").parents[1]))
    subprocess.run(["git", "init", "-q", root], check=True)
    folder(ignore={".git/info/exclude": "mine.md", ".gitignore": "draft.md"})
    for any_case, expected in (("false", {"a.md", "Draft.MD"}), ("true", {"a.md"})):
        subprocess.run(["git", "config", "core.ignorecase", any_case], cwd=root, check=True)
        assert found(root / "sub") == expected
        assert found(root) == {f"sub/{name}" for name in expected}


@pytest.mark.skipif(not shutil.which("git"), reason="compares with git")
def test_ignore_files_mean_what_they_mean_to_git():
    names = [f"{a}{b}{c}" for a in ("", "a/", "b/") for b in ("", "c/") for c in ("x.md", "y.txt")]
    patterns = ["*.md", "/x.md", "a/", "c", "a/*", "**/c/*.txt", "b/**", "?.txt", "[xy].md", "*"]
    patterns += [
        "*/",
        "c/x.md",
        "a/**/y.txt",
        "*/x.md",
        "[!x].*",
        "x**",
        "\\x.md ",
        "# x.md",
        "[",
        "**",
        "[[:lower:]].md",
        "[![:digit:]x].*",
        "[[:nothing:]].md",
        "a[!x]x.md",
        "[w-x].md",
    ]
    root, chance = folder(*names), random.Random(4)
    subprocess.run(["git", "init", "-q", root], check=True)
    for _ in range(150):
        ignore = {
            f"{above}.gitignore": "\n".join(
                chance.choice(["", "", "!"]) + pattern for pattern in chance.sample(patterns, count)
            )
            for above, count in (("", 3), ("a/", 1))
        }
        folder(ignore=ignore)
        command = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"]
        listed = subprocess.check_output(command, cwd=root, text=True).split()
        assert found(root) == set(listed) & set(names), ignore
