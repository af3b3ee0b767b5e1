"""All that is settled before a job makes its first call."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from ablato.app.planning.options import RunOptions
from ablato.chat import FILTERED, Reply, Request
from ablato.measure.policy import Design
from ablato.models.answers import answer_in
from ablato.models.cache import reply_key
from ablato.models.calling.budget import Limits
from ablato.models.embedders import EMBEDDERS
from ablato.models.provider import ModelName
from ablato.present.sharing import has_real_inputs
from ablato.present.verdicts import count
from ablato.prompt import Prompt, Scenario, Variant, request_for
from ablato.prompt.scenarios.reading import SUFFIXES
from ablato.prompt.settings.scenario_lists import FEW_SCENARIOS
from ablato.results import Estimate
from ablato.store import Store
from ablato.subjects.pool import shared_sample
from ablato.tracking import is_stale
from ablato.workspace.last_run import Start
from ablato.workspace.loading import pulled_in

USUAL_REPLY_TOKENS = 250


@dataclass(frozen=True)
class Plan:
    path: Path
    prompt: Prompt
    model: ModelName
    options: RunOptions
    max_tokens: int
    limits: Limits
    estimate: Estimate
    total_calls: int
    """Expected, stored ones included."""
    start: Start = field(default_factory=Start)

    @property
    def design(self) -> Design:
        return self.start.design

    @property
    def summary(self) -> str:
        total = len(self.design.focus or self.prompt.segments)
        segments = count(total, "segment")
        if self.design.known and self.start.run and is_stale(self.start.run, self.prompt):
            segments += f" ({total - len(self.design.known)} new or changed)"
        if self.start.obstacle:
            reason = f"The last run cannot serve as a start, as {self.start.obstacle}. In full"
            segments = f"{reason}, {segments}"
        return f"{segments} and {self.inputs}"

    @property
    def inputs(self) -> str:
        return self.inputs_on()

    def inputs_on(self, *others: ModelName) -> str:
        """The scenarios and files, and where they go if `others` are asked too."""
        scenarios, models = self.prompt.settings.scenarios, (self.model, *others)
        noun = "recorded request" if self.prompt.traffic else "scenario"
        number = count(len(scenarios), noun) if scenarios else "drafts alone"
        inputs = f"{number} on {' and '.join(map(str, models))}{self.other_files}"
        inputs += self.disclosure(*models)
        if embedder := self.paid_embedder:
            inputs += f"; replies and inputs go to {embedder}, which bills beyond this estimate"
        return inputs

    def disclosure(self, *models: ModelName) -> str:
        """Says who gets the scenarios' text, where that may hold the words of real people."""
        scenarios = self.prompt.settings.scenarios
        files = (name.lower() for name in pulled_in(self.path, self.prompt))
        may_be_real = has_real_inputs(self.prompt) or any(x.endswith(SUFFIXES) for x in files)
        readers = dict.fromkeys(
            f"{model.provider.prefix} at {model.host}"
            if model.custom_url
            else model.provider.prefix
            for model in models
            if model.provider.url_variable
        )
        if not (scenarios and may_be_real and readers):
            return ""
        if any(scenario.logged for scenario in scenarios):
            return f"; your users' logged words go to {' and '.join(readers)}"
        return f"; the scenarios' text and any of your users' words go to {' and '.join(readers)}"

    @property
    def paid_embedder(self) -> str | None:
        embedder = EMBEDDERS.get(self.prompt.settings.embeddings)
        return embedder.name if embedder and embedder.dollars_a_million_tokens else None

    @property
    def other_files(self) -> str:
        names = pulled_in(self.path, self.prompt)
        return f", with text from {', '.join(names)}" if names else ""

    @property
    def examples(self) -> list[Scenario]:
        """A few inputs that stand for all in an estimate."""
        if self.options.method == "classic":
            return list(self.prompt.settings.scenarios)
        stand_in = Scenario("", "x" * USUAL_REPLY_TOKENS, dict.fromkeys(self.prompt.variables, "x"))
        return shared_sample(self.prompt) or [stand_in]

    def requests(
        self, scenarios: Iterable[Scenario], variant: Variant | None = None
    ) -> list[Request]:
        edit = variant or Variant()
        return [request_for(self.prompt, x, edit, self.max_tokens) for x in scenarios]

    def without_calls(self) -> "Plan":
        """For work whose replies are all stored."""
        nothing = Estimate(0, 0, 0.0, 0.0, self.model.is_free)
        return replace(self, estimate=nothing, limits=replace(self.limits, max_calls=0))

    def stored_answer(self, store: Store, request: Request) -> Reply | None:
        reply = store.reply(reply_key(self.model, request))
        return reply and answer_in(reply, request)

    def stored_baselines(self, store: Store) -> list[tuple[Scenario, Reply]]:
        scenarios = self.prompt.settings.scenarios
        likely = (*scenarios[:FEW_SCENARIOS], *self.examples) if scenarios else ()
        unique = list({scenario.name: scenario for scenario in likely}.values())
        asked = zip(unique, self.requests(unique), strict=True)
        found = (
            (x, request, self.stored_answer(store, self.start.epoch.request(request)))
            for x, request in asked
        )
        return [
            (scenario, sent.completed(reply))
            for scenario, sent, reply in found
            if reply and reply.is_usable and reply.text != FILTERED
        ]
