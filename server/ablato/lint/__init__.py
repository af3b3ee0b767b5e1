"""Quick checks: what can be said of a prompt without calling a model."""

from ablato.lint.issue import Fix, Issue, KnownReplies
from ablato.lint.registry import CHECKS, issues_of, parse, silencing_fix

__all__ = ["CHECKS", "Fix", "Issue", "KnownReplies", "issues_of", "parse", "silencing_fix"]
