"""What a model's name tells: what it takes, whether it thinks, and what it caches."""

import re

from ablato.chat import Reasoning
from ablato.models.provider import ModelName

NO_TEMPERATURE = "{model} does not accept temperature 0, so its replies vary from call to call."

_CLAUDE = re.compile(r"claude-(?:[a-z]+-)?(\d+)(?:-(\d)(?!\d))?")
_GPT = re.compile(r"gpt-(\d+)(?:-(\d)(?!\w))?")
_CLAUDE_WITH_TEMPERATURE = re.compile(r"claude-(3|haiku-4-5|sonnet-4-[56]|opus-4-[56])")
_RECENT_GEMINI = re.compile(r"gemini-(?![12]-)")
_THINKS_UNASKED = re.compile(
    r"claude-[a-z]+-[5-9]|gpt-[5-9](?!-[1-4]\b)|o\d|gemini-(?!1|2-0)|deepseek-r"
)
_CACHE_MINIMUMS = {
    r"claude-(haiku-4-5|opus-4-[56])|gemini": 4096,
    r"claude-opus-4-7": 2048,
    r"claude-(haiku-5|opus-5|fable|sonnet-5-\d)": 512,
}
_USUAL_CACHE_MINIMUM = 1024
_THINKING_TOKENS = {"none": 0, "minimal": 100, "low": 300, "medium": 1000, "high": 3000}
"""A usual amount for a short question. It serves estimates alone."""


def claude_version(model: ModelName) -> tuple[int, int] | None:
    found = _CLAUDE.match(_bare(model))
    return (int(found[1]), int(found[2] or 0)) if found else None


def known_limits(model: ModelName) -> tuple[str, ...]:
    """They can be said of a run that made no call."""
    name = _bare(model)
    is_claude = model.provider.prefix == "anthropic" or name.startswith("claude-")
    if model.is_free:
        return ()
    if (is_claude and not _CLAUDE_WITH_TEMPERATURE.match(name)) or name.startswith("gpt-6"):
        return (NO_TEMPERATURE.format(model=model),)
    if _RECENT_GEMINI.match(name):
        return (f"Recent Gemini models ignore temperature 0, so the replies of {model} may vary.",)
    return ()


def claude_takes_prefill(model: ModelName) -> bool:
    return (claude_version(model) or (9, 0)) < (4, 6)


def needs_cache_breakpoint(model: ModelName) -> bool:
    """From GPT-5.6 on, inputs share a prefix only where one is marked."""
    found = _GPT.match(_bare(model))
    return bool(found and (int(found[1]), int(found[2] or 0)) >= (5, 6))


def cache_minimum(model: ModelName) -> int:
    """The fewest tokens of a prefix that it caches."""
    known = (tokens for name, tokens in _CACHE_MINIMUMS.items() if re.match(name, _bare(model)))
    return next(known, _USUAL_CACHE_MINIMUM)


def thinking_tokens(model: ModelName, reasoning: Reasoning) -> int:
    if reasoning is None:
        return _THINKING_TOKENS["low"] * bool(_THINKS_UNASKED.match(_bare(model)))
    most = _THINKING_TOKENS["high"]
    return (
        min(reasoning, most)
        if isinstance(reasoning, int) and reasoning > 0
        else _THINKING_TOKENS.get(str(reasoning), most)
    )


def _bare(model: ModelName) -> str:
    name = model.name.rpartition("/")[2].replace(".", "-")
    return name[max(name.find("claude-"), 0) :]  # Bedrock puts a region and a vendor in front.
