"""The failures of a turn that a caller may want to tell apart."""

from ingest import IbidError


class SettingsError(IbidError):
    """A setting has a value that cannot be used."""


class LimitReached(IbidError):
    """The most turns or the most cost that the user allowed has been reached."""


class ProviderError(IbidError):
    """The model gave no usable reply."""


class ContextOverflow(ProviderError):
    """The request was longer than the model can read."""

    def __init__(self, message: str, window: int | None = None) -> None:
        super().__init__(message)
        self.window = window
        """How many tokens it can read, if the server said."""


class ModelBusy(ProviderError):
    """The model is overloaded or at its rate limit, so the same request may succeed later."""

    def __init__(self, message: str, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait
        """Seconds until then, if the server said."""


class ToolsRefused(ProviderError):
    """The model takes no tools."""


class PicturesRefused(ProviderError):
    """The model takes no pictures."""


class ToolError(IbidError):
    """Raise it in a tool to tell the model what went wrong, in these words alone."""
