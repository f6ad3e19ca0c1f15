import pytest

from assistant.jobs.compare.comparing import compare_files
from ingest import UnstoredFile
from tests.support.files import read, save


def as_file(path):
    """Read in this process, which is quicker than starting a reader."""
    document = read(path)
    return UnstoredFile(str(path), document.sections, "", document.readers, document.running_lines)


def compared(old, new, extensions="txt"):
    first, *_, last = extensions.split() * 2
    return compare_files(as_file(save(f"old.{first}", old)), as_file(save(f"new.{last}", new)))


@pytest.fixture
def marks():
    """The marked text of each change."""
    return lambda *given: [change.marked for change in compared(*given).changes]
