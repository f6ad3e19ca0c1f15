"""The tool with which a model reads all of a file or folder in one call."""

from assistant.jobs.job import NewJob
from assistant.tools import tool
from assistant.tools.paging import Part

TIME_LIMIT = 3600.0


class SummarizeTool:
    def __init__(self, new_job: NewJob) -> None:
        self._new_job = new_job

    @tool(timeout=TIME_LIMIT, fills_context=True)
    async def summarize_documents(self, file: str | None = None, focus: str = "") -> list[Part]:
        """Read all of a file, folder or glob, however long, and get its main points to cite.

        Args:
            focus: Only what bears on this.
        """
        from assistant.jobs.summarize.main_points import main_points

        async with self._new_job() as job:
            return await main_points(job, file or None, focus.strip())
