"""What a line of a questions file must look like. It loads pydantic, so import it late."""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

Item = TypeVar("Item")
Listed = Annotated[list[Item], BeforeValidator(lambda value: value or [])]

_EXPECTED = {
    "question": '"question" must be text, and not empty',
    "history": '"history" must be a list, and each item of "history" needs "role" (user or '
    'assistant) and "content"',
    "answers": '"answers" must be a list',
    "relevant": '"relevant" must be a list of objects',
    "source": 'each item of "relevant" needs a "source", the name of a file',
    "page": '"page" must be a whole number, counted from 1',
    "quote": '"quote" must be text from the document',
    "grade": '"grade" must be a number, 0 or more',
}
_SCOPE_FLAGS = {
    **dict.fromkeys(("file", "files", "from", "path", "paths", "folder", "within"), "--from"),
    **{key: f"--{key}" for key in ("collection", "since", "until", "by")},
}
_ONE_OBJECT = 'each line must be one JSON object, like {"id": 1, "question": "Why?"}'


class HistoryItem(BaseModel):
    role: Literal["user", "assistant"]
    content: str


class RelevantItem(BaseModel):
    model_config = ConfigDict(strict=True)

    source: Annotated[str, Field(min_length=1)]
    page: Annotated[int, Field(ge=1)] | None = None
    quote: Annotated[str, Field(pattern=r"[^\W_]")] | None = None
    grade: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 1


class QuestionLine(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: Any = None
    question: Annotated[str, Field(pattern=r"\S")]
    history: Listed[HistoryItem] = []

    @property
    def unknown_keys(self) -> tuple[str, ...]:
        return tuple(key for key in self.model_extra or () if key not in LabelledLine.model_fields)

    @model_validator(mode="after")
    def confines_nothing(self) -> Self:
        """To pass over such a key would answer from documents that the user meant to leave out."""
        for key, value in (self.model_extra or {}).items():
            if value and (flag := _SCOPE_FLAGS.get(key.lower())):
                raise ValueError(
                    f'"{key}" is not a key of a question, and would not confine it. Give {flag} '
                    "for the whole file, or rename the key if it is only a label"
                )
        return self


class LabelledLine(QuestionLine):
    relevant: Listed[RelevantItem] = []
    answer: Any = None
    answers: Listed[Any] = []

    @model_validator(mode="after")
    def has_a_label(self) -> Self:
        if not self.model_fields_set & {"relevant", "answer", "answers"}:
            raise ValueError(
                'there is no label. Give "relevant" (an empty list if nothing answers it)'
            )
        return self


def explain(error: ValidationError) -> str:
    """What the first faulty field should have been."""
    problem = error.errors()[0]
    if problem["type"] == "value_error":
        return str(problem["ctx"]["error"])
    return next(
        (_EXPECTED[key] for key in reversed(problem["loc"]) if key in _EXPECTED), _ONE_OBJECT
    )
