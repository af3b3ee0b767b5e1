"""A comparison as Markdown, for a pull request's comment. Users' text stays text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ablato.present import markdown, plans
from ablato.present.comparisons import ModelComparison, VersionComparison, headline, need_titles
from ablato.present.sharing import segment_texts
from ablato.present.verdicts import accuracy_change, count, percent, shorten, what_replies_do
from ablato.results import RuleDifference
from ablato.text.secrets import masked

_WIDTH = 120


def comparison_markdown(comparison: VersionComparison | ModelComparison) -> str:
    quotable = comparison.quotable
    if isinstance(comparison, ModelComparison):
        rules = quotable.rules(comparison.rules) if quotable else comparison.rules
        parts = _models(replace(comparison, rules=rules))
    else:
        found = comparison.difference
        found = quotable.difference(found) if quotable and found else found
        parts = _versions(replace(comparison, difference=found))
    usage = quotable.usage(comparison.usage) if quotable else comparison.usage
    footer = (plans.describe_spending(usage.calls, usage.cost), usage.incomplete, *usage.notes)
    return "\n\n".join(filter(None, ("### Ablato", *parts, *(_text(x or "") for x in footer))))


def _versions(comparison: VersionComparison) -> Iterator[str]:
    yield f"**{_text(headline(comparison))}**"
    if difference := comparison.difference:
        yield _rules(difference.rules)
        if difference.accuracy:
            yield f"Accuracy: {accuracy_change(difference.accuracy)}"
        changed = [(x.name, what_replies_do(x.changes)) for x in difference.scenarios if x.changes]
        yield _table(("Scenario", "Replies now"), changed)
    yield _text(f"Measured on {comparison.model}.")


def _models(comparison: ModelComparison) -> Iterator[str]:
    prompt = comparison.prompt
    texts = dict(zip((x.location for x in prompt.segments), segment_texts(prompt), strict=True))
    yield _text("From {} to {}.".format(*comparison.models))
    for which, title in need_titles(comparison).items():
        pairs = comparison.needed_by(which)
        rows = [(str(a.location), texts[a.location], a.verdict, b.verdict) for a, b in pairs]
        if rows:
            yield f"**{_text(title)} {count(len(rows), 'segment')}**"
            yield _table(("Line", "Segment", *comparison.models), rows)
    yield _rules(comparison.rules)


def _rules(rules: Sequence[RuleDifference]) -> str:
    rows = [
        (
            x.label,
            percent(x.before),
            percent(x.after),
            ("better" if x.rise > 0 else "worse") * x.changed,
        )
        for x in rules
    ]
    return _table(("Rule", "Before", "After", "Beyond noise"), rows)


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    head, *body = (
        f"| {' | '.join(_text(shorten(masked(x), _WIDTH)) for x in row)} |"
        for row in (titles, *rows)
    )
    return "\n".join((head, "|---" * len(titles) + "|", *body)) if body else ""


def _text(text: str) -> str:
    # GitHub finds a mention or an issue's number even behind a backslash.
    return re.sub("(?<=[@#])", "\u2060", markdown.escaped(masked(text)))
