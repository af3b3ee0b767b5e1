"""Has the model write inputs, and keeps those that can be used."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from ablato.chat import Message, Reply, Request
from ablato.errors import InputError
from ablato.measure import policy
from ablato.measure.subject import OutOfRepliesError
from ablato.measure.tasks import together
from ablato.prompt import Prompt, Scenario, Segment, Variant, render
from ablato.prompt.passages import wordings
from ablato.prompt.rendering import takes_message
from ablato.results import Drafted
from ablato.rules.reading.orders import is_ban
from ablato.rules.text import fold, words
from ablato.subjects.asking import Asker
from ablato.subjects.draft_replies import read_drafts
from ablato.subjects.draft_requests import DraftRequests

_FEWEST_TOKENS = 256
"""Room for a few drafts, where the prompt's own replies are short."""
_TOKENS_A_DRAFT = 64
_LINES_A_CALL = 10


def forbids(segment: Segment) -> bool:
    texts = (segment.text, *segment.context)
    return any(map(is_ban, texts)) or any(rule.is_ban for rule in segment.rules)


def usable_drafts(prompt: Prompt, position: int | None, reply: Reply) -> Iterator[Scenario]:
    known = prompt.settings.scenarios[0].vars if prompt.settings.scenarios else {}
    usual = {name: known[name] for name in prompt.variables if name in known}
    for draft in read_drafts(reply, prompt, takes_message(prompt)):
        scenario = replace(draft, vars={**usual, **draft.vars})
        if not _echoes(prompt, draft) and _reaches(prompt, scenario, position):
            yield scenario


def _echoes(prompt: Prompt, draft: Scenario) -> bool:
    """Small models repeat the prompt, and a run would take that for a test of it."""
    said = {_gist(str(each)) for each in (draft.user, *draft.vars.values())}
    return any(_gist(segment.text) in said for segment in prompt.segments)


def _reaches(prompt: Prompt, scenario: Scenario, position: int | None) -> bool:
    """Whether it can be sent, and the template then holds the segment."""
    try:
        messages = render(prompt, scenario)
        if position is None or not prompt.segments[position].conditional:
            return True
        return messages != render(prompt, scenario, Variant(frozenset({position})))
    except InputError:
        return False


def unseen(scenarios: Iterable[Scenario], seen: set[str]) -> Iterator[Scenario]:
    for scenario in scenarios:
        if (identity := identity_of(scenario)) not in seen:
            seen.add(identity)
            yield scenario


def identity_of(scenario: Scenario) -> str:
    values = (f"{name} {scenario.vars[name]}" for name in sorted(scenario.vars))
    return _gist(" ".join((scenario.user or "", *values)))


def _gist(text: str) -> str:
    return " ".join(words(fold(text)))


class Drafter:
    """Asks only for what no earlier run has drafted."""

    def __init__(self, asker: Asker, earlier: Iterable[Drafted] = ()) -> None:
        self._asker, self._wordings = asker, wordings(asker.prompt)
        self._drafts: dict[str | None, list[Scenario]] = {}
        for each in earlier:
            if each.wording is None or each.wording in self._wordings:
                scenarios = (Scenario(*input_) for input_ in each.inputs)
                self._drafts[each.wording] = [
                    x for x in scenarios if _reaches(asker.prompt, x, None)
                ]

    @property
    def drafted(self) -> tuple[Drafted, ...]:
        return tuple(
            Drafted(wording, tuple((x.name, x.user, dict(x.vars)) for x in scenarios))
            for wording, scenarios in self._drafts.items()
        )

    def named(self, names: Collection[str]) -> list[Scenario]:
        return [x for scenarios in self._drafts.values() for x in scenarios if x.name in names]

    async def typical(self) -> list[Scenario]:
        """Where there are no scenarios, or too few to replace the earlier drafts.

        Nothing, if the call fails.
        """
        prompt = self._asker.prompt
        if not (prompt.settings.scenarios or self._drafts.get(None)):
            message = DraftRequests(prompt).typical(policy.TYPICAL_DRAFTS)
            reply = await ask_to_write(self._asker, message)
            usable = list(unseen(usable_drafts(prompt, None, reply), set())) if reply else []
            if reply and not usable:
                raise InputError(
                    f"{prompt.name} has no scenarios, and no usable draft came from the model. "
                    "Add some under `scenarios:` in its settings, or start with `ablato init`."
                )
            self._drafts[None] = list({x.name: x for x in usable}.values())[: policy.TYPICAL_DRAFTS]
        names = {scenario.name for scenario in prompt.settings.scenarios}
        drafts = self._drafts.get(None, ()) if len(names) < policy.TYPICAL_DRAFTS else ()
        return [draft for draft in drafts if draft.name not in names]

    async def reaching(self, lines: Sequence[int], each: int) -> dict[int, list[Scenario]]:
        new = [line for line in lines if self._wordings[line] not in self._drafts]
        groups = [new[start : start + _LINES_A_CALL] for start in range(0, len(new), _LINES_A_CALL)]
        await together(self._draft(group, each) for group in groups)
        return {line: self._drafts[self._wordings[line]] for line in lines}

    async def _draft(self, lines: Sequence[int], each: int) -> None:
        prompt, wanted = self._asker.prompt, each * len(lines)
        message = DraftRequests(prompt).reaching([prompt.segments[x] for x in lines], each)
        reply = await ask_to_write(self._asker, message, _TOKENS_A_DRAFT * wanted)
        if reply is None:
            raise OutOfRepliesError
        drafts = list(usable_drafts(prompt, None, reply))
        seen = set(map(identity_of, prompt.settings.scenarios))
        for place, line in enumerate(lines):
            # Where the model has not kept to the count, any draft may be meant for any line.
            own = drafts[place * each : (place + 1) * each] if len(drafts) == wanted else drafts
            reaching = (x for x in own[:wanted] if _reaches(prompt, x, line))
            self._drafts[self._wordings[line]] = list(unseen(reaching, set(seen)))


async def ask_to_write(asker: Asker, message: Message, tokens: int = 0) -> Reply | None:
    return await asker.ask(Request((message,), max(asker.max_tokens, _FEWEST_TOKENS, tokens)))
