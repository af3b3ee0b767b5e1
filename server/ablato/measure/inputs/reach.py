"""Whether a segment that showed no effect was ever put to the test. In doubt, it was not."""

from collections.abc import Sequence

from ablato.measure import policy
from ablato.measure.inputs.general import is_general, is_neutral
from ablato.prompt import Prompt, Segment, Variant, render
from ablato.prompt.places import places_of
from ablato.results import Reason, RuleEffect
from ablato.rules.grammar.bans import conditions_in, is_ban
from ablato.text.lines import has_blank_line


def has_condition(segment: Segment) -> bool:
    is_stated = any(rule.condition for rule in segment.rules)
    return is_stated or any(map(conditions_in, (segment.text, *segment.context)))


def is_specific(prompt: Prompt, position: int) -> bool:
    """Only some inputs call for it."""
    segment = prompt.segments[position]
    return not (segment.rules or is_general(segment.text)) or _is_narrowed(prompt, position)


def why_untested(prompt: Prompt, position: int, rules: Sequence[RuleEffect]) -> Reason | None:
    """A scenario that shares a segment's words is no evidence: it may never get that far."""
    segment = prompt.segments[position]
    if _is_narrowed(prompt, position) or not _is_rendered(prompt, position):
        return "unreached"
    if segment.rules:
        return _why_rules_untested(segment, rules)
    if any(map(is_ban, (segment.text, *_context(prompt, position)))):
        return "unbroken-ban"
    if prompt.is_agent_file and not prompt.settings.tools:
        return "no-tools"
    return None if is_general(segment.text) else "unreached"


def why_ignored(segment: Segment, effects: Sequence[RuleEffect]) -> Reason:
    binding = [(rule.kind, rule.value) for rule in segment.rules if not rule.condition]
    rates = [
        effect.with_segment
        for effect in effects
        if (effect.kind, effect.value) in binding and effect.with_segment is not None
    ]
    if not rates:
        return "no-effect"
    return "disobeyed" if min(rates) < policy.HALF else "default"


def limits_of(prompt: Prompt, position: int) -> set[str]:
    """The topics, lead-ins and template conditions above it, which may limit it to some inputs."""
    topics = {text for text in _context(prompt, position) if not is_neutral(text)}
    is_conditional = prompt.segments[position].conditional
    return topics.union(places_of(prompt)[position].conditions if is_conditional else ())


def _is_narrowed(prompt: Prompt, position: int) -> bool:
    """By a condition, or by a topic above it."""
    above = _context(prompt, position)
    return has_condition(prompt.segments[position]) or not all(map(is_neutral, above))


def _context(prompt: Prompt, position: int) -> list[str]:
    """With the titles of its sections, but for one over the whole prompt."""
    segment, first, last = (prompt.segments[index] for index in (position, 0, -1))
    sections = [x for x in prompt.sections if x.start <= segment.start < x.end]
    if _is_sign_off(prompt, position):
        sections = [x for x in sections if prompt.text[x.start] == "<"]
    titles = (x.title for x in sections if first.start < x.start or x.end < last.end)
    return [*(title.replace("_", " ") for title in titles), *segment.context]


def _is_sign_off(prompt: Prompt, position: int) -> bool:
    """General paragraphs that close a prompt fall under its last heading only by chance."""
    for index in reversed(range(1, len(prompt.segments))):
        before, segment = prompt.segments[index - 1 : index + 1]
        is_apart = segment.layout.bullet_width or before.section != segment.section
        if is_apart or not is_general(segment.text):
            break
        if index <= position and has_blank_line(prompt.text, before.end, segment.start):
            return True
    return False


def _why_rules_untested(segment: Segment, effects: Sequence[RuleEffect]) -> Reason | None:
    bans = [(rule.kind, rule.value) for rule in segment.rules if rule.is_ban]
    for effect in (effect for effect in effects if effect.stated_here):
        rates = {effect.with_segment, effect.without_segment} - {None}
        if (effect.kind, effect.value) in bans and rates <= {1.0}:
            return "unbroken-ban"
        if effect.with_segment is None:
            return "unreached"
    return None


def _is_rendered(prompt: Prompt, position: int) -> bool:
    without = Variant(frozenset({position}))
    return not prompt.segments[position].conditional or any(
        render(prompt, scenario) != render(prompt, scenario, without)
        for scenario in prompt.settings.scenarios
    )
