"""A prompt file as the subject: a variant is its text with some segments cut out."""

import json
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

from ablato import prompt as prompts
from ablato.chat import FILTERED, Reply, Request
from ablato.measure import policy
from ablato.measure.subject import AS_WRITTEN, WHOLE, Input, Line, Variant
from ablato.prompt import Prompt, Scenario
from ablato.prompt.passages import wordings
from ablato.prompt.scenarios.reading import MODEL_WRITTEN
from ablato.subjects.asking import Asker
from ablato.subjects.drafts import Drafter
from ablato.subjects.neutral import neutral_sentences, with_neutral_edit, without_echo
from ablato.subjects.opposites import opposite_of
from ablato.subjects.pool import is_pool, random_order
from ablato.subjects.reach import is_guard, why_untested

Version = Callable[[Variant], tuple[Asker, prompts.Variant]]
"""Whom to ask for a variant, and with which edit of that asker's prompt."""
_UNUSABLE = Reply("", truncated=True)


class PromptSubject:
    def __init__(
        self,
        asker: Asker,
        drafter: Drafter,
        typical: Sequence[Scenario] = (),
        version: Version | None = None,
        series: str = "",
    ) -> None:
        """`typical` drafts join the shared inputs. Each `series` has replies of its own."""
        prompt = asker.prompt
        self._asker, self._drafter, self._series = asker, drafter, series
        self._version = version or (lambda variant: (asker, prompts.Variant(variant)))
        self.scenarios = [*prompt.settings.scenarios, *typical]
        self._sentences = neutral_sentences(prompt)
        self.inputs = list(map(_input, self.scenarios))
        self.pool = random_order(prompt) if is_pool(prompt) else []
        self.shared = self.pool[: policy.SHARED_SAMPLE] or list(range(len(self.inputs)))
        self.lines = lines_of(prompt.with_scenarios(self.scenarios[at] for at in self.shared))
        self.rules, self.answer = prompt.rules, prompt.settings.answer
        self._copies: dict[str, list[int]] = {}

    async def ask(self, variant: Variant, input_: int, draw: int) -> Reply | None:
        asker, edit = self._version(variant)
        request, added = asker.request(edit, self.scenarios[input_]), list[str]()
        if draw != AS_WRITTEN:
            # By content, so that a variant keeps its replies when another line is edited.
            seed = f"{self._series} {self._copy_number(input_)} {draw}"
            request, added = with_neutral_edit(
                asker, edit, self.scenarios[input_], self._sentences, seed
            )
            request = replace(request, repeat=zlib.crc32(seed.encode()))
        reply = await asker.ask(self._numbered(request, variant))
        if reply and reply.text == FILTERED and variant == WHOLE:
            return _UNUSABLE
        return without_echo(request.completed(reply), added) if reply and reply.is_usable else reply

    async def draft(self, lines: Sequence[int]) -> dict[int, list[int]]:
        each = 1 if self.pool else 2
        positions = {scenario.name: at for at, scenario in enumerate(self.scenarios)}
        drafted = await self._drafter.reaching(lines, each)
        for scenario in (scenario for scenarios in drafted.values() for scenario in scenarios):
            if scenario.name not in positions:
                positions[scenario.name] = len(self.scenarios)
                self.scenarios.append(scenario)
                self.inputs.append(_input(scenario))
        return {line: [positions[x.name] for x in found] for line, found in drafted.items()}

    def add_drafts(self, drafts: Sequence[Scenario]) -> None:
        """Those that an earlier run found to be witnesses."""
        known = {scenario.name for scenario in self.scenarios}
        new = list({draft.name: draft for draft in drafts if draft.name not in known}.values())
        self.scenarios += new
        self.inputs += map(_input, new)

    def opposed(self, lines: Sequence[int]) -> "tuple[PromptSubject, list[int]]":
        opposites = {x: text for x in lines if (text := opposite_of(self.lines[x].wording))}

        def version(variant: Variant) -> tuple[Asker, prompts.Variant]:
            added = tuple((line, opposites[line]) for line in sorted(variant))
            return self._asker, prompts.Variant(variant, added)

        subject = copy(self)
        subject._version = version
        return subject, list(opposites)

    def _numbered(self, request: Request, variant: Variant) -> Request:
        return request

    def _copy_number(self, input_: int) -> int:
        """Equal inputs must not share a reply, which would count twice."""
        scenario = self.scenarios[input_]
        said = [scenario.user, scenario.vars, [message.content for message in scenario.history]]
        copies = self._copies.setdefault(json.dumps(said, default=str), [])
        if input_ not in copies:
            copies.append(input_)
        return copies.index(input_)


class ClassicSubject(PromptSubject):
    """Every scenario is shared, and each ablation has a reply of its own, as the formula asks."""

    def __init__(self, asker: Asker) -> None:
        super().__init__(asker, Drafter(asker))
        self.pool, self.shared = [], list(range(len(self.inputs)))
        self._asked = Counter[Request]()

    def _numbered(self, request: Request, variant: Variant) -> Request:
        self._asked[request] += 1
        return replace(request, repeat=self._asked[request] - 1) if variant else request


def lines_of(prompt: Prompt) -> list[Line]:
    return [
        Line(x.text, wording, x.rules, is_guard(prompt, at), why_untested(prompt, at))
        for at, (x, wording) in enumerate(zip(prompt.segments, wordings(prompt), strict=True))
    ]


def _input(scenario: Scenario) -> Input:
    logged = scenario.logged
    return Input(
        scenario.name,
        scenario.latest_input,
        scenario.rules,
        scenario.expected,
        logged.reply if logged else "",
        logged.next_tools if logged else (),
        scenario.name.startswith(MODEL_WRITTEN),
    )
