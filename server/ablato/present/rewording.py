"""What `reword` found, in words and as JSON."""

from ablato.chat import estimate_tokens
from ablato.measure import policy
from ablato.present.comparisons import difference_json
from ablato.present.json_output import VERSION, Json, segment_json, usage_json
from ablato.present.verdicts import percent
from ablato.results import Difference, Rewording
from ablato.text.secrets import crossed_out


def outcome(found: Rewording) -> str:
    if found.usage.incomplete:
        return f"No wording is offered without all the evidence. {found.usage.incomplete}"
    if not found.wordings:
        return "The model drafted no usable wording. Give your own with `ablato reword --with`."
    if not (found.winner and found.winner.difference):
        return "No wording was better, so the line stays as it is."
    better = found.winner.difference.better
    how = f"does better on {', '.join(better)}" if better else "does the same in fewer tokens"
    return f"“{found.winner.text}” {how}, and did so again on fresh replies."


def rule_rates(difference: Difference) -> str:
    """Of the rules that moved, or that often fail."""
    telling = [x for x in difference.rules if x.changed or (x.before or 0.0) < policy.NEARLY_ALL]
    return "; ".join(f"{x.label} {percent(x.before)} → {percent(x.after)}" for x in telling)


def rewording_json(found: Rewording) -> Json:
    segment = found.prompt.segments[found.position]
    return {
        "version": VERSION,
        **usage_json(found.usage),
        "segment": {
            **segment_json(segment),
            "tokens": estimate_tokens(segment.text),
        },
        "wordings": [
            {
                "text": option.text,
                "model_written": option.is_drafted,
                "tokens": option.tokens,
                "difference": option.difference and difference_json(option.difference),
            }
            for option in found.wordings
        ],
        "winner": found.winner and found.winner.text,
        "text": crossed_out(found.texts[None]),
    }
