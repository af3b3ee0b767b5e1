"""Sorts a provider's failures by what can be done about them, and words them without the key."""

import re
from urllib.parse import urlsplit

from ablato.errors import SetupError
from ablato.models.provider import ModelName

_BAD_KEY = re.compile(r"valid api key|api key not valid", re.IGNORECASE)
_NO_CREDIT = re.compile(r"spend_limit_reached|insufficient_quota|credit balance", re.IGNORECASE)
_NO_MODEL = re.compile(r"not a valid model|model_not_found", re.IGNORECASE)
_TOO_LONG = re.compile(r"context[ _](size|length|window)|prompt is too long", re.IGNORECASE)
_QUOTA_USED_UP = re.compile(
    r"per[ _-]?(day|week|month)|daily|weekly|monthly|\b[RT]PD\b|spend(ing)?[ _](limit|cap)"
    r"|usage[ _]limit|hard[ _]limit|budget.{0,20}exceeded|key limit|insufficient[ _]balance",
    re.IGNORECASE,
)
_FILTERED = re.compile(
    r"content[ _-]?(filter|policy|management|moderation|exists risk)|ResponsibleAI|moderation"
    r"|flagged|guardrail[ _]?(interven|block|violat)|data_inspection_failed|prohibited_content"
    r"|safety[ _](system|filter|check)|inappropriate content",
    re.IGNORECASE,
)
_BROKEN_OFF = re.compile(
    r"abort|error|cancel|time[d_ ]*out|interrupt|insufficient|overload|fail|incomplete|disconnect"
    r"|unload|preempt|malformed|shutdown|terminated|killed|pause_turn",
    re.IGNORECASE,
)
_LONGEST_QUOTE = 300
REFUSED_FOR_GOOD = (
    "The server will refuse the same requests each time. Change what it names in the prompt, its "
    "tools or its scenarios, or choose another model."
)


class CallError(Exception):
    """One attempt failed, in a way that says nothing about the other calls."""


class RejectedError(CallError):
    """The server will never take this request."""


class FilteredError(RejectedError):
    """A content filter refused this one input."""


class UnreachableError(CallError):
    """Nothing was sent."""


class LostReplyError(CallError):
    """The request went out and may be billed, but no reply could be read."""


class RateLimitError(CallError):
    def __init__(self, message: str, retry_after: str | None) -> None:
        super().__init__(message)
        is_seconds = re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after or "")
        self.seconds = float(is_seconds[0]) if is_seconds else 0.0


def unreachable(model: ModelName) -> UnreachableError:
    if cure := model.provider.cure_if_unreachable:
        return UnreachableError(cure)
    address = f"{urlsplit(model.url).scheme}://{model.host}" if model.host else "the server"
    return UnreachableError(
        f"Cannot reach {address} for {model}. "
        "Check that the server is up, your connection, proxy and certificates, "
        f"and {model.provider.url_variable}."
    )


def lost_reply(error: Exception) -> LostReplyError:
    # The error's own text may quote the request's headers.
    return LostReplyError(f"The server sent no reply that could be read ({type(error).__name__}).")


def refuse_if_broken_off(ending: object) -> None:
    """`ending` is the server's reason for ending a reply, which may be any word."""
    if _BROKEN_OFF.search(str(ending)):
        raise LostReplyError(f'The server broke its reply off: "{quote(str(ending))}".')


def status_fault(
    model: ModelName, status: int, body: object, retry_after: str | None
) -> CallError | SetupError:
    words = quote(_message_in(body), model.key, *model.custom_headers.values())
    said = f'The server answered {status}: "{words}".'
    if is_filtered(status, body):
        return FilteredError(said)
    if fault := _account_fault(model, status, str(body), said):
        return fault
    if 300 <= status < 400:
        return SetupError(
            f"The server of {model} answered with a redirect, which Ablato never follows. "
            f"Set {model.provider.url_variable} to the final address."
        )
    if status in (404, 405) or _NO_MODEL.search(str(body)):
        return SetupError(f"{model} was not found. {said} {_cure_for_missing(model)}", "model")
    if status == 429:
        return RateLimitError(said, retry_after)
    if status in (409, 529) or (status == 503 and "overloaded" in str(body).lower()):
        return CallError(said)
    if status in (408, 499) or status >= 500:
        return LostReplyError(said)  # A gateway may give up while the model goes on.
    if "prefill" in str(body).lower():
        return SetupError(f"{model} takes no prefill. {said} Remove the prompt's last turn.")
    if _TOO_LONG.search(str(body)):
        return SetupError(
            f"The prompt and a scenario are too long for {model}. {said} "
            "Shorten them, or use a model with a longer context.",
            "model",
        )
    return RejectedError(said)


def is_filtered(status: int, body: object) -> bool:
    # A filter that is itself down has refused nothing.
    is_verdict = status in (400, 403, 406, 422, 446, 451) or "'content_filter'" in str(body)
    return is_verdict and bool(_FILTERED.search(str(body)))


def _account_fault(model: ModelName, status: int, body: str, said: str) -> SetupError | None:
    if status == 401 or (status == 400 and _BAD_KEY.search(body)):
        # Not quoted: some servers echo a part of the key.
        provider = model.provider
        variable = provider.key_variable or provider.token_variable or provider.url_variable
        return SetupError(f"The server of {model} refused the key. Check {variable}.", "key")
    if status == 402 or _NO_CREDIT.search(body):
        return SetupError(f"The account for {model} is out of credit. {said} Top it up.", "model")
    if status in (400, 403, 429) and _QUOTA_USED_UP.search(body):
        return SetupError(
            f"The quota or spend limit for {model} is used up. {said} The replies so far are "
            "kept: raise that limit or wait for it to reset, then run again.",
            "model",
        )
    if status == 403:
        return SetupError(f"{model} is closed to you. {said} Check the rights of your key.", "key")
    return None


def quote(text: str, *keys: str) -> str:
    """A server's own words, as one short line without the key."""
    for key in filter(None, keys):
        text = text.replace(key, "[key]")
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.split())[:_LONGEST_QUOTE]


def _message_in(body: object) -> str:
    match body:
        case [inner, *_] | {"error": inner} | {"message": inner} | {"detail": inner}:
            return _message_in(inner)
        case _:
            return str(body or "")


def _cure_for_missing(model: ModelName) -> str:
    if cure := model.provider.cure_if_not_found:
        return cure
    if model.custom_url:
        return f"Check the model's name and {model.provider.url_variable}."
    return "Check the model's name."
