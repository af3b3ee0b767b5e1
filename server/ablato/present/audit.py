"""An audit in words, as Markdown and as JSON."""

from collections import Counter
from collections.abc import Iterator

from ablato.audit.assessment import Assessment, Audit, Support
from ablato.present.json_output import VERSION, Json
from ablato.present.markdown import code, escaped
from ablato.present.verdicts import count, shorten
from ablato.text.secrets import masked

DISCLAIMER = (
    "This is an inventory of the evidence in the repository, not a certification. It cannot see "
    "branch protection, user-level or managed settings, command-line flags, or whether a mechanism "
    "does its job, and it misses rules in unusual words."
)
_QUOTE_WIDTH = 160


def tally(audit: Audit) -> str:
    states = Counter(assessment.state for assessment in audit.assessments)
    counts = ", ".join(f"{states[each]} {each}" for each in ("reinforced", "partial", "missing"))
    return f"{counts}; {count(len(audit.instructions), 'instruction file')} read."


def quote(evidence: Support, width: int = _QUOTE_WIDTH) -> str:
    return shorten(masked(evidence.text), width)


def remarks(assessment: Assessment) -> Iterator[tuple[Support, str]]:
    """Each piece of evidence, with what it counts for."""
    for evidence in assessment.evidence:
        if evidence.flaw:
            yield evidence, masked(f"undone: {evidence.flaw.why} ({evidence.flaw.place})")
        else:
            yield evidence, evidence.shows or "words only"
    for each in assessment.ignored:
        yield each, "does not count: a run found it ignored"


def audit_markdown(audit: Audit) -> str:
    lines = ["# Agent audit", "", tally(audit), "", f"> {DISCLAIMER}", ""]
    lines += ["| | Principle | State |", "|---|---|---|"]
    lines += [
        f"| {assessment.principle.id} | {assessment.principle.name} | {assessment.state} |"
        for assessment in audit.assessments
    ]
    for assessment in audit.assessments:
        lines += [
            "",
            f"## {assessment.principle.id} {assessment.principle.name}: {assessment.state}",
            "",
        ]
        lines += [
            f"- {code(str(evidence.place))} {code(quote(evidence))}: {_prose(remark)}"
            for evidence, remark in remarks(assessment)
        ]
        lines.append(f"- **Gap:** {_prose(assessment.gap)}")
        lines += [f"- **Next:** {_prose(advice)}" for advice in assessment.recommendations]
    if audit.problems:
        lines += ["", "## Not read", ""]
        lines += [f"- {code(str(place))} {_prose(problem)}" for place, problem in audit.problems]
    return "\n".join(lines)


def audit_json(audit: Audit) -> Json:
    return {
        "version": VERSION,
        "note": DISCLAIMER,
        "instructions": list(audit.instructions),
        "principles": [
            {
                "id": assessment.principle.id,
                "name": assessment.principle.name,
                "state": assessment.state,
                "evidence": list(map(_evidence_json, assessment.evidence)),
                "ignored": list(map(_evidence_json, assessment.ignored)),
                "gap": masked(assessment.gap),
                "recommendations": list(map(masked, assessment.recommendations)),
            }
            for assessment in audit.assessments
        ],
        "problems": [
            {"file": place.file, "line": place.line, "message": masked(problem)}
            for place, problem in audit.problems
        ],
    }


def _evidence_json(evidence: Support) -> Json:
    flaw = evidence.flaw
    return {
        "kind": evidence.kind,
        "file": evidence.place.file,
        "line": evidence.place.line,
        "text": masked(evidence.text),
        "shows": evidence.shows,
        "undone_by": flaw
        and {"file": flaw.place.file, "line": flaw.place.line, "why": masked(flaw.why)},
    }


def _prose(text: str) -> str:
    """Backticks stay code. A name from the repository may be in it, so all else is escaped."""
    pieces = enumerate(masked(text).split("`"))
    written = (code(each) if index % 2 else escaped(each) for index, each in pieces)
    return " ".join(filter(None, written)).replace("` .", "`.").replace("` ,", "`,")
