"""The jobs as tools, for the Assistant's model and for MCP clients alike."""

from collections.abc import Callable, Sequence

from assistant.jobs.compare.tool import CompareTool
from assistant.jobs.job import Allowance, Job, NewJob
from assistant.jobs.review.tool import ReviewTool
from assistant.jobs.summarize.summarize_tool import SummarizeTool
from assistant.providers.services import make_provider
from assistant.retrieval import CollectionRetriever
from assistant.settings import Settings
from assistant.tools import ToolSet
from assistant.tools.documents import DocumentTools
from assistant.tools.paging import Part
from assistant.turn.model import Model
from assistant.turn.spending import Spending

JOB_TOOLS: tuple[Callable[[NewJob], object], ...] = (ReviewTool, SummarizeTool, CompareTool)
"""Each gives an object with `@tool` methods."""


class JobTools(ToolSet):
    """`new_job` makes jobs that are confined to the retriever's scope."""

    def __init__(self, retriever: CollectionRetriever, new_job: NewJob) -> None:
        super().__init__([tools(new_job) for tools in JOB_TOOLS], name="jobs")
        self._documents = DocumentTools(retriever)

    def is_current(self, parts: Sequence[Part]) -> bool:
        return self._documents.is_current(parts)


def served_job_tools(retriever: CollectionRetriever, settings: Settings) -> JobTools:
    """For an MCP server, where there is nobody to ask: a costly call needs a cost limit."""
    provider = make_provider(settings.chosen_model, settings)
    model = Model(provider, settings, Spending(max_cost=settings.max_cost))
    return JobTools(retriever, lambda: Job(retriever, model, allowance=Allowance()))
