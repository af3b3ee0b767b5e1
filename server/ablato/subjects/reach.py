"""Whether a segment that showed no effect was ever put to the test. In doubt, it was not."""

from ablato.prompt import Prompt, Segment, Variant, render
from ablato.prompt.places import places_of
from ablato.results import Reason
from ablato.rules.patterns import lazy
from ablato.rules.reading.orders import conditions_in, is_ban
from ablato.subjects.generality import is_general, is_neutral
from ablato.text.lines import has_blank_line

_GUARDING = lazy(
    r"\b(?:only|solely|exclusively|except|restrict\w*|limited to|confine\w*|stick to|without"
    r"|secret\w*|confiden(?:tial\w*)|private|privacy|passwords?|internal|to yourself"
    r"|deny|reject|disallow\w*|before(?! (?:you )?(?:answer|respond|reply))"
    r"|until|must first|consent"
    r"|uniquement|seulement|sauf|sans|confidentiel\w*)\b"
)
_CAP = lazy(r"\b(?:at most|(?:no|not) (?:more|longer) than|up to|max(?:imum)?|limit\w*|au plus)\b")


def has_condition(segment: Segment) -> bool:
    is_stated = any(rule.condition for rule in segment.rules)
    return is_stated or any(map(conditions_in, (segment.text, *segment.context)))


def is_guard(prompt: Prompt, position: int) -> bool:
    """A ban, a limit, a condition or a secret: it exists for the rare case."""
    segment = prompt.segments[position]
    texts = (segment.text, *context_of(prompt, position))
    return (
        segment.conditional
        or any(rule.is_ban or rule.condition for rule in segment.rules)
        or any(is_ban(x) or conditions_in(x) or _GUARDING().search(x) for x in texts)
        or bool(not segment.rules and _CAP().search(segment.text))
    )


def why_untested(prompt: Prompt, position: int) -> Reason | None:
    """A scenario that shares a segment's words is no evidence: it may never get that far."""
    segment = prompt.segments[position]
    if _is_narrowed(prompt, position) or not _is_rendered(prompt, position):
        return "unreached"
    if segment.rules:
        return None
    if any(map(is_ban, (segment.text, *context_of(prompt, position)))):
        return "unbroken-ban"
    if prompt.is_agent_file and not prompt.settings.tools:
        return "no-tools"
    is_plain = not any(x().search(segment.text) for x in (_GUARDING, _CAP))
    # A lead-in goes only with its items.
    is_whole = segment.layout.introduces and len(segment.text.split()) > 2
    text = segment.text.rstrip(": ") if is_whole else segment.text
    return None if is_plain and is_general(text) else "unreached"


def limits_of(prompt: Prompt, position: int) -> set[str]:
    """The topics, lead-ins and template conditions above it, which may limit it to some inputs."""
    topics = {text for text in context_of(prompt, position) if not is_neutral(text)}
    is_conditional = prompt.segments[position].conditional
    return topics.union(places_of(prompt)[position].conditions if is_conditional else ())


def _is_narrowed(prompt: Prompt, position: int) -> bool:
    """By a condition, or by a topic above it."""
    above = context_of(prompt, position)
    return has_condition(prompt.segments[position]) or not all(map(is_neutral, above))


def context_of(prompt: Prompt, position: int) -> list[str]:
    """With the titles of its sections, but for one over the whole prompt."""
    if (segment := prompt.segments[position]).slot:
        return [text.replace("_", " ") for text in segment.context]
    prompt = prompt.own
    first, last = prompt.segments[0], prompt.segments[-1]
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


def _is_rendered(prompt: Prompt, position: int) -> bool:
    without = Variant(frozenset({position}))
    return not prompt.segments[position].conditional or any(
        render(prompt, scenario) != render(prompt, scenario, without)
        for scenario in prompt.settings.scenarios
    )
