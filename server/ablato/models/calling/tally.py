"""What has come of a job's requests so far."""

from ablato.chat import Reply, Request
from ablato.models.answers import answer_in
from ablato.models.calling.empty_replies import EmptyReplies
from ablato.models.events import Answered, OnEvent
from ablato.models.faults import REFUSED_FOR_GOOD, CallError, RejectedError
from ablato.models.provider import ModelName
from ablato.results import Calls


class Tally:
    def __init__(self, model: ModelName, on_event: OnEvent) -> None:
        self.calls = Calls()
        """Distinct requests: one that is asked twice or retried counts once."""
        self.replies: dict[str, Reply | None] = {}
        """By key. None where the call failed for good."""
        self.answered_by: tuple[str, ...] = ()
        """The models that the server says made the new replies."""
        self.halted: str | None = None
        """Why no further call is made, and how to go on."""
        self.empty_replies = EmptyReplies(model)
        self._on_event = on_event
        self._last_failure: CallError | None = None
        self._may_succeed = False

    @property
    def incomplete(self) -> str | None:
        """Why replies are missing, and how to go on."""
        if not self.calls.failed:
            return self.halted
        failed = "1 call" if self.calls.failed == 1 else f"{self.calls.failed} calls"
        again = "Run it again to make only the missing calls."
        cure = self.halted or (again if self._may_succeed else REFUSED_FOR_GOOD)
        return f"{failed} failed. {self._last_failure} {cure}"

    def found(self, key: str, request: Request, reply: Reply) -> None:
        self._count(key, self._answer(request, reply), Calls(cached=1))

    def made(self, key: str, request: Request, reply: Reply) -> None:
        if reply.answered_by:
            self.answered_by = tuple(sorted({*self.answered_by, reply.answered_by}))
        self._count(key, self._answer(request, reply), Calls(made=1))

    def passed_on(self) -> None:
        self.calls += Calls(made=1)
        self._on_event(Answered(self.calls))

    def failed(self, key: str, error: CallError) -> None:
        self._last_failure = error
        self._may_succeed |= not isinstance(error, RejectedError)
        self._count(key, None, Calls(failed=1))

    def _answer(self, request: Request, reply: Reply) -> Reply:
        answer = answer_in(reply, request)
        self.empty_replies.heard(request, answer)
        return answer

    def _count(self, key: str, reply: Reply | None, call: Calls) -> None:
        self.replies[key] = reply
        self.calls += call
        self._on_event(Answered(self.calls))
