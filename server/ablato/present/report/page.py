"""Fills the templates. Every value is masked and escaped on its way in."""

import base64
import hashlib
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files

from ablato.measure import policy
from ablato.present import verdicts
from ablato.present.markdown import printable
from ablato.present.report import figures
from ablato.present.report.entries import entries_of
from ablato.present.report.listing import listing
from ablato.prompt import Prompt
from ablato.results import RunResult
from ablato.rules import AXES
from ablato.text.secrets import masker
from ablato.tracking import TrackedVerdict

SIGNATURE = '<meta name="generator" content="Ablato">'


def render(
    prompt: Prompt,
    runs: Sequence[RunResult],
    measurements: Mapping[int, TrackedVerdict],
    *,
    stale: bool,
) -> str:
    """`measurements` go by position in `prompt.segments`, and come from `runs`."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    mask = masker(_texts(prompt, runs))

    def shown(value: object) -> object:
        is_text = isinstance(value, str) and not hasattr(value, "__html__")
        return mask(printable(str(value))) if is_text else value

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(verdicts=verdicts, figures=figures, policy=policy, AXES=AXES)
    entries = entries_of(prompt, measurements, any(run.focus is None for run in runs))
    style, script = _asset("theme.css") + _asset("page.css"), _asset("page.js")
    return environment.get_template("page.html").render(
        name=prompt.name,
        runs=runs,
        stale=stale,
        entries=entries,
        lines=listing(prompt, entries),
        signature=SIGNATURE,
        style=style,
        script=script,
        security_policy=(
            f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
            "base-uri 'none'; form-action 'none'"
        ),
    )


def _texts(prompt: Prompt, runs: Sequence[RunResult]) -> Iterator[str]:
    yield from map(prompt.text_of, (None, *prompt.sources))
    for run in runs:
        yield run.prompt_text
        for result in run.segments:
            if result.example:
                yield from (result.example.baseline, result.example.ablation)
                yield result.example.control or ""


def _asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
