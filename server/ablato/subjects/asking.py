"""From an edit of the prompt and a scenario to a reply."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from ablato.chat import Reply, Request
from ablato.errors import InputError
from ablato.measure.subject import OnFound
from ablato.measure.tasks import together
from ablato.prompt import Prompt, Scenario, Variant, request_for
from ablato.results import reply_limit

Ask = Callable[[Request], Awaitable[Reply | None]]
"""The one way to a model. None is a reply that could not be had."""


@dataclass(frozen=True)
class Asker:
    prompt: Prompt
    max_tokens: int
    ask: Ask
    embed: Callable[[Sequence[str]], Awaitable[Sequence[Sequence[float]]]] | None = None
    """To aim at a pool. Raises EmbeddingError."""
    is_new_model: bool = False
    """Another model answers than in the last run, whose results no longer count."""
    on_found: OnFound = lambda _line: None

    def request(self, variant: Variant, scenario: Scenario) -> Request:
        return request_for(self.prompt, scenario, variant, self.max_tokens)

    async def baselines(self, scenarios: Iterable[Scenario]) -> list[Reply]:
        """The usable replies to the prompt as it is written."""
        requests = [self.request(Variant(), scenario) for scenario in scenarios]
        replies = zip(requests, await together(map(self._reply, requests)), strict=True)
        answered = [(request, reply) for request, reply in replies if reply]
        if answered and not any(reply.is_usable for _, reply in answered):
            limit, cure = reply_limit(self.max_tokens, self.prompt.traffic is not None)
            raise InputError(
                f"{self.prompt.name}: every reply was empty at {limit}, which thinking may have "
                f"used up. {cure}"
            )
        return [request.completed(reply) for request, reply in answered if reply.is_usable]

    async def _reply(self, request: Request) -> Reply | None:
        return await self.ask(request)
