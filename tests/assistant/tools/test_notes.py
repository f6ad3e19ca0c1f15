import pytest

from assistant import Collection
from assistant.tools import Risk
from assistant.tools.notes import Notes
from tests.support.folders import write
from tests.support.tools import User, run

SAVED = {
    "Locker code": "The code of my locker is 4471.",
    "Diet": "I am allergic to peanuts.",
    "Lieferung": "Die Lieferungen kommen immer am Dienstag an der hinteren Rampe an.",
    "会议": "每周例会在星期三下午举行。",
}


def save(notes, title, content, user=None):
    return run(notes, "save_note", user or User(), title=title, content=content)


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("What was my locker code again?", "Locker code"),
        ("Which foods should I avoid?", "Diet"),
        ("Wann kommt die Lieferung?", "Lieferung"),
        ("例会是什么时候？", "会议"),
        ("How tall is the Eiffel Tower?", None),
    ],
)
def test_a_later_question_finds_its_note_and_no_other(question, title):
    for note in SAVED.items():
        save(Notes(), *note)
    found = [passage.text for passage in Notes().find(question)]
    assert found == ([f"# {title}\n\n{SAVED[title]}"] if title else [])


def test_saving_replacing_and_deleting_each_ask():
    user, notes = User(), Notes()
    assert run(notes, "save_note", title="Code", content="1").is_error
    save(notes, "Code", "It is 1.", user)
    save(notes, "code!", "It is 2.", user)
    assert [p.text for p in run(notes, "list_notes").passages] == ["# code!\n\nIt is 2."]
    run(notes, "delete_note", user, title="Code")
    assert [request.risk for request in user.asked] == [Risk.WRITE, Risk.DESTROY, Risk.DESTROY]
    assert "-It is 1." in user.asked[1].diff
    assert run(notes, "list_notes").text == "There are no notes."
    assert "no note called" in run(notes, "delete_note", user, title="Code").text


def test_notes_are_private_files_outside_every_collection(home):
    save(Notes(Collection("work")), "../../Escape", "Nowhere.")
    assert [path.relative_to(home).as_posix() for path in home.rglob("*.md")] == [
        "notes/work/note-escape.md"
    ]
    assert home.stat().st_mode & 0o077 == 0
    assert Notes(Collection("other")).find("escape") == []


def test_a_note_goes_with_the_paths_that_it_was_saved_about(tmp_path):
    write(tmp_path, {"docs/a/x.md": "A.", "docs/b/y.md": "B.", "medical/z.md": "Z."})
    with Collection() as collection:
        collection.ingest(tmp_path / "docs", quick=True)
        collection.visit(tmp_path / "medical")

        def notes(*paths):
            return Notes(collection, collection.scope(tmp_path / path for path in paths))

        def figures(*paths):
            return sorted(note.text[-2] for note in notes(*paths).find("budget"))

        save(notes("docs/a"), "Budget of A", "The budget is 5.")
        save(notes("medical"), "Budget for care", "The budget is 7.")
        save(notes(), "Budget of all", "The budget is 9.")
        assert [figures(), figures("docs"), figures("docs/b")] == [["5", "9"], ["5"], []]
        assert figures("medical") == ["7"]
        collection.remove(tmp_path / "docs/a")
        assert figures() == ["9"]
