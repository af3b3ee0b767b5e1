"""Which of a table's columns is the message, the name or a variable."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from ablato.prompt.types import Columns
from ablato.text.tables import column_key

_USER_COLUMNS = ("user", "question", "input", "message", "query", "prompt", "text")
_RARER_USER_COLUMNS = (
    *("utterance", "request", "usermessage", "userinput", "userquery", "userprompt"),
    *("userquestion", "customermessage", "requête", "demande", "énoncé", "texte"),
    *("utterances", "questions", "inputs", "queries", "prompts", "requests"),
)
_TITLE = "scenario"
"""The scenario's name, unless nothing else can be its input."""
KNOWN_COLUMNS = (*_USER_COLUMNS, *_RARER_USER_COLUMNS, _TITLE)
_NO_INPUT = frozenset(
    {"", "name", "expected", "id", "no", "#", "note", "notes", "comment", "comments", "category"}
    | {"tag", "tags", "date", "owner", "priority", "status"}
)
_OF_TRAFFIC = frozenset(
    {"timestamp", "time", "datetime", "created", "createdat", "sentat", "response", "reply"}
    | {"email", "phone", "userid", "customerid", "session", "sessionid", "conversationid"}
)
_ABOUT_THE_ROW = (_NO_INPUT - {"note", "comment"}) | _OF_TRAFFIC | {"label", "description", _TITLE}
NO_COLUMN = "none"
"""As `columns: {user: none}`, says that the variables are all the input."""


def renamed(names: Iterable[str], variables: Collection[str], columns: Columns) -> list[str]:
    """Blank for a column whose name another one takes. A variable keeps its column."""
    ours = {column_key(their): our for our, their in columns if their not in variables}
    taken = set(map(column_key, ours.values()))
    return [ours.get(column_key(x), "" if column_key(x) in taken else x) for x in names]


def column_names(header: list[str], variables: Collection[str]) -> list[str]:
    spelt = {column_key(name): name for name in ("name", "user", "expected", *variables)}
    columns = [
        cell if cell in variables or cell.startswith("__") else spelt.get(column_key(cell), cell)
        for cell in header
    ]
    ours: dict[str, str] = {}
    candidates = _candidates(columns, variables)
    if candidates and "user" not in columns and "user" not in variables:
        ours[candidates[0]] = "user"
    for title in (x for x in columns if column_key(x) == _TITLE and x not in variables):
        if not (candidates or set(columns) & set(variables)):
            ours[title] = "user"
        elif "name" not in columns and "name" not in variables:
            ours[title] = "name"
    return [ours.pop(column, column) for column in columns]


def doubt_about(header: list[str], variables: Collection[str], given: Columns) -> str | None:
    """A message, if more than one column could be the user's."""
    used = set(map(column_key, (*variables, *dict(given).values())))
    free = [x for x in header if column_key(x) not in used and not x.startswith("__")]
    rivals = _candidates(free, ())
    if not rivals and len(free) == len(header) and _TITLE in map(column_key, free):
        rivals = [x for x in free if column_key(x) not in _NO_INPUT]
    if len(set(map(column_key, rivals))) < 2 or "user" in variables:
        return None
    return (
        f"Both '{rivals[0]}' and '{rivals[1]}' could hold the user's message. Say which in the "
        f"settings, as in `columns: {{user: {rivals[1]}}}`."
    )


def unsent(columns: Iterable[str], variables: Collection[str]) -> list[str]:
    """Those that could be an input, and that no tag reads. A misspelt tag is reported itself."""
    names = list(columns)
    lacking = [name for name in variables if name not in names]
    return [
        name
        for name in names
        if name not in variables
        and column_key(name) not in _ABOUT_THE_ROW
        and not get_close_matches(name.lower(), lacking, cutoff=0.8)
    ]


def is_traffic(columns: Iterable[str], variables: Collection[str]) -> bool:
    """Whether the table looks like an export of real conversations."""
    return any(column_key(x) in _OF_TRAFFIC for x in columns if x not in variables)


def _candidates(columns: list[str], variables: Collection[str]) -> list[str]:
    free = [column for column in columns if column not in variables]
    usual = [column for column in free if column_key(column) in _USER_COLUMNS]
    return usual or [column for column in free if column_key(column) in _RARER_USER_COLUMNS]
