"""Sets aside the scenarios that a provider's content filter refuses."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TypeVar

from ablato.chat import FILTERED, Message, Reply, Request
from ablato.errors import InputError
from ablato.prompt import render
from ablato.subjects.asking import Asker

T = TypeVar("T")
_MOST_REFUSED = 50


class _RefusedError(Exception):
    pass


async def without_filtered(
    asker: Asker, work: Callable[[Asker], Awaitable[T]]
) -> tuple[T, list[str]]:
    """The work's result, and the names of the scenarios that it did without.

    It starts again at each refusal. One that only an edited prompt meets counts as a reply.
    """
    scenarios, refused = asker.prompt.settings.scenarios, set[str]()

    @cache
    def names_by_messages() -> dict[tuple[Message, ...], list[str]]:
        names = defaultdict(list)
        for scenario in scenarios:
            names[render(asker.prompt, scenario)].append(scenario.name)
        return names

    async def watching(request: Request) -> Reply | None:
        reply = await asker.ask(request)
        if reply and reply.text == FILTERED:
            names = names_by_messages().get(request.messages, [])
            if not refused.issuperset(names):
                refused.update(names)
                raise _RefusedError
        return reply

    watched = replace(asker, ask=watching)
    while True:
        with suppress(_RefusedError):
            return await work(watched), [x.name for x in scenarios if x.name in refused]
        left = [x for x in scenarios if x.name not in refused]
        watched = replace(watched, prompt=asker.prompt.with_scenarios(left))
        if not left or len(refused) > _MOST_REFUSED:
            raise InputError(
                f"A content filter refused {len(refused)} of the scenarios of {asker.prompt.name}. "
                "The prompt itself may set it off: reword it, or relax the filter."
            )
