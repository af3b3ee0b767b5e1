"""From a prompt, a scenario and an edit to the messages that are sent."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from ablato.chat import Message, Request, Role
from ablato.errors import InputError
from ablato.prompt.descriptions import with_descriptions
from ablato.prompt.editing import attachments_after, message_edits, plain_edits, text_to_send
from ablato.prompt.passages import dialect_of, template_of
from ablato.prompt.recordings.cutting import EMPTIED, replayed
from ablato.prompt.templates.partials import missing_message
from ablato.prompt.templates.template import Part, Renderer, turn_marker
from ablato.prompt.types import Prompt, Scenario, Settings, Variant, part_of
from ablato.text.lines import LineIndex, with_unix_endings
from ablato.text.splicing import spliced
from ablato.text.yaml_scalars import Scalar

_UNEDITED = Variant()
# Providers refuse a conversation without a user turn, which an ablation can leave behind.
_EMPTIED_TURN = Message("user", EMPTIED)


class _ByIdentity:
    """A cache key that spares hashing a whole prompt on each call."""

    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt

    def __hash__(self) -> int:
        return id(self.prompt)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.prompt is self.prompt


def render(prompt: Prompt, scenario: Scenario, variant: Variant = _UNEDITED) -> tuple[Message, ...]:
    """Raises InputError if the prompt has an error, or cannot be rendered for this scenario."""
    refuse_errors(prompt)
    if scenario.sent:
        return replayed(prompt, scenario.sent, variant).messages
    place = f"{prompt.name}, scenario '{scenario.name}'"
    if (name := prompt.user_variable) and scenario.user is not None and name not in scenario.vars:
        scenario = replace(scenario, user=None, vars={**scenario.vars, name: scenario.user})
    try:
        renderer = _renderer(_ByIdentity(prompt), variant)
        threads = dict.fromkeys(prompt.settings.threads, turn_marker("history"))
        parts = renderer({**prompt.settings.defaults, **scenario.vars, **threads})
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
    messages = _conversation(parts, scenario)
    if any(message.role == "user" for message in messages):
        return tuple(map(_as_memory, messages)) if prompt.settings.is_memory else messages
    if variant.removed:
        return (*messages, _EMPTIED_TURN)
    raise InputError(f"{place}: there is no user message to send. Give the scenario `user` text.")


def _as_memory(message: Message) -> Message:
    return replace(message, role="user", is_memory=True) if message.role == "system" else message


def refuse_errors(prompt: Prompt) -> None:
    for problem in prompt.problems:
        if problem.severity == "error":
            source = problem.file or prompt
            line = LineIndex(source.text).line(problem.start)
            raise InputError(f"{source.name}:{line}: {problem.message}", "problems")
    for path in prompt.missing_partials:
        raise InputError(f"{prompt.name}: {missing_message(path)}")


def request_for(prompt: Prompt, scenario: Scenario, variant: Variant, max_tokens: int) -> Request:
    """All that is sent. Raises as `render`."""
    if scenario.sent:
        return replayed(prompt, scenario.sent, variant)
    settings = _settings(_ByIdentity(prompt), variant)
    messages = render(prompt, scenario, variant)
    return Request(messages, max_tokens, 0, settings.tools, settings.sampling)


@lru_cache(maxsize=512)
def _settings(key: _ByIdentity, variant: Variant) -> Settings:
    described = {
        passage.slot: passage.scalar.value[passage.start :]
        for passage in attachments_after(key.prompt, variant, plain_edits)
        if part_of(passage.slot) != "message"
    }
    return with_descriptions(key.prompt.settings, described) if described else key.prompt.settings


@lru_cache(maxsize=512)
def _renderer(key: _ByIdentity, variant: Variant) -> Renderer:
    prompt = key.prompt.with_safe_text()
    attached = attachments_after(prompt, variant, plain_edits)

    def texts(kind: str) -> dict[str, Scalar]:
        return {x.slot[1]: x.scalar for x in attached if x.slot[0] == kind}

    if prompt.dialect == "source":
        return _strings_renderer(prompt, variant, texts("constant"))
    body = text_to_send(prompt, variant)[prompt.body_start :]
    body = "\n".join((body, *(scalar.text for scalar in texts("import").values())))
    partials = {name: with_unix_endings(x.text) for name, x in texts("partial").items()}
    return template_of(prompt).compile(with_unix_endings(body), {**prompt.partials, **partials})


def _strings_renderer(
    prompt: Prompt, variant: Variant, constants: Mapping[str, Scalar]
) -> Renderer:
    """Strings in code are filled from their values, so no edit has to be typed out."""
    assert prompt.format.read_messages
    edits = {x.start: own for x, own in message_edits(prompt, variant, plain_edits)}

    def compiled(scalar: Scalar) -> Renderer:
        text = spliced(scalar.text, edits.get(scalar.start, []))
        return dialect_of(prompt, scalar).compile(text, {})

    messages, _ = prompt.format.read_messages(prompt.text, prompt.name)
    fills = [(message.role, message.scalar and compiled(message.scalar)) for message in messages]
    # A constant is written before any that takes it in.
    ordered = sorted(constants.items(), key=lambda pair: pair[1].start)
    constant_fills = [(name, compiled(scalar)) for name, scalar in ordered]

    def fill(values: Mapping[str, object]) -> list[Part]:
        known = dict(values)
        for name, constant in constant_fills:
            known[name] = constant(known)[0].text
        return [Part(role, x(known)[0].text) if x else Part("history") for role, x in fills]

    return fill


def _conversation(parts: list[Part], scenario: Scenario) -> tuple[Message, ...]:
    ends_with_user = bool(scenario.history) and scenario.history[-1].role in ("user", "tool")
    brings_input = scenario.user is not None or (ends_with_user and not scenario.vars)
    has_system = any(part.role == "system" for part in parts)
    unmarked: Role = "system" if brings_input and not has_system else "user"

    messages: list[Message] = []
    history_at = None
    for part in parts:
        if part.role == "history":
            history_at = len(messages)
        elif (text := part.text.lstrip("\n").rstrip()) or part.tool_calls or part.role == "tool":
            # Interned: every scenario of a variant would hold its own copy of a long prompt.
            messages.append(Message(part.role or unmarked, sys.intern(text), part.tool_calls))
    if scenario.user is not None:
        messages.append(Message("user", scenario.user))
    if history_at is None:
        # Before the last user message, and so before a prefill that follows it.
        roles = [message.role for message in messages[-2:]]
        is_prefilled = roles == ["user", "assistant"] and not brings_input
        history_at = len(messages) - (roles[-1:] == ["user"]) - 2 * is_prefilled
    return (*messages[:history_at], *scenario.history, *messages[history_at:])


def takes_message(prompt: Prompt) -> bool:
    """Whether a new scenario should bring `user` text, rather than `vars` alone."""
    if prompt.settings.scenarios:
        return any(scenario.user is not None for scenario in prompt.settings.scenarios)
    try:
        messages = render(prompt, Scenario("", "x", dict.fromkeys(prompt.variables, "x")))
    except InputError:
        return True
    has_own_turn = len(messages) > 1 and messages[-2].role == "user"
    return not (prompt.variables and has_own_turn)
