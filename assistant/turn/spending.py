"""What a run has cost, and the limits that the user set on it."""

from dataclasses import dataclass, field, replace
from importlib import import_module

from assistant.errors import LimitReached
from assistant.messages import Usage
from assistant.settings import DEFAULT_MODELS


@dataclass(slots=True)
class Spending:
    max_turns: int | None = None
    max_cost: float | None = None
    turns: int = 0
    usage: Usage = field(default_factory=Usage)
    known_cost: float = 0.0
    """The limit still holds for priced models after an unpriced one has been used."""
    reserved: float = 0.0
    """What the requests of jobs that are now in flight are expected to cost."""

    def add(self, usage: Usage) -> None:
        self.usage += usage
        self.known_cost += usage.cost or 0.0

    @property
    def limit_reached(self) -> str | None:
        if self.max_turns is not None and self.turns >= self.max_turns:
            return f"Stopped at the limit of {self.max_turns} turn{'s' * (self.max_turns > 1)}."
        if self.max_cost is not None and self.known_cost >= self.max_cost:
            return f"Stopped at the cost limit of ${self.max_cost:g}: ${self.known_cost:.4f} spent."
        return None

    def affords(self, cost: float) -> bool:
        return self.max_cost is None or self.known_cost + self.reserved + cost <= self.max_cost

    def check(self) -> None:
        if reason := self.limit_reached:
            raise LimitReached(reason)


def load_prices(model: str) -> None:
    """Blocks. Done while the model speaks, it delays neither the request nor the turn's end."""
    if model.partition("/")[0] in DEFAULT_MODELS:
        import_module("genai_prices.data")


def priced(usage: Usage, model: str) -> Usage:
    """One request's usage with its cost, if the price library knows the model."""
    provider, _, model_id = model.partition("/")
    if usage.cost is not None or provider not in DEFAULT_MODELS or not usage.input_tokens:
        return usage
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
    )
    try:
        price = genai_prices.calc_price(tokens, model_id, provider_id=provider)
    except (LookupError, ValueError):
        return usage
    return replace(usage, cost=float(price.total_price))
