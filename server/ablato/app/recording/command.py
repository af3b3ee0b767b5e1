"""The user's command as the subject: a variant is one run of it, cut by the proxy."""

import asyncio
import os
import shlex
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, STDOUT
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from ablato.app.recording.process import end, upstreams_here
from ablato.chat import Message, Request
from ablato.errors import InputError
from ablato.measure.by_tests import Outcomes
from ablato.measure.subject import WHOLE, OutOfRepliesError, Variant
from ablato.models.calling.caller import Caller
from ablato.models.faults import quote
from ablato.models.provider import ModelName
from ablato.models.proxy.server import Call, Forward, open_proxy
from ablato.prompt import Prompt
from ablato.prompt import Variant as Edit
from ablato.prompt.recordings.cutting import cut, is_request_of
from ablato.text.secrets import masked
from ablato.wire.requests import model_of, request_of
from ablato.workspace.boundary import workspace_of

EXIT_CODE = "the command's exit code"
IDLE_SECONDS = 120.0
"""So long without a call, and the command is taken to hang."""
_BASELINES = 3
_NOT_FOUND = (126, 127, 9009)


class CommandSubject:
    def __init__(self, command: str, folder: Path, prompt: Prompt, caller: Caller) -> None:
        self._command, self._folder, self._prompt, self._caller = command, folder, prompt, caller
        self._variant, self._own_calls, self._usual_calls = WHOLE, 0, 0
        self._in_flight, self._last_heard, self._output = 0, 0.0, ""
        self._upstreams, self._notes = upstreams_here(workspace_of(folder))
        self.runs = 0

    async def unedited(self) -> list[Outcomes]:
        """Runs it until every test has passed once. Raises InputError if one never does."""
        runs, failures = list[Outcomes](), Counter[str]()
        while not runs or len(runs) in failures.values():
            if len(runs) == _BASELINES:
                name = failures.most_common(1)[0][0]
                what = (
                    f'Its output ends: "{self._output or "(none)"}"'
                    if name == EXIT_CODE
                    else f"{name} fails"
                )
                raise InputError(
                    f"`{self._command}` fails on the unedited prompt, {_BASELINES} times in a row. "
                    f"{what}. Make it pass first."
                )
            runs.append(await self.run(WHOLE))
            failures.update(name for name, has_passed in runs[-1].items() if not has_passed)
        if not self._usual_calls:
            cure = " ".join(self._notes) or "If it answers from a cache or a mock, switch that off."
            raise InputError(f"`{self._command}` sent no request with this prompt. {cure}")
        return runs

    async def run(self, variant: Variant) -> Outcomes:
        self._variant, self._own_calls = variant, 0
        with TemporaryDirectory() as scratch:
            report, log = Path(scratch, "junit.xml"), Path(scratch, "output")
            code = await self._run(report, log)
            self._output, tests = _end_of(log), _tests_in(report)
        self.runs += 1
        if code in _NOT_FOUND and not self._usual_calls:
            raise InputError(f'`{self._command}` could not be started: "{self._output}" Check it.')
        if self._usual_calls and not self._own_calls and (tests or not code):
            raise InputError(
                f"`{self._command}` sent this prompt in one run and not in the next. "
                "If it answers from a cache of its own, switch that off."
            )
        self._usual_calls = self._usual_calls or self._own_calls
        # Where a test has failed, the exit code says nothing more.
        return tests | {EXIT_CODE: code == 0 or not all(tests.values())}

    async def _run(self, report: Path, log: Path) -> int:
        options = f"{os.environ.get('PYTEST_ADDOPTS', '')} {shlex.quote(f'--junitxml={report}')}"
        reporting = {"ABLATO_JUNIT": str(report), "PYTEST_ADDOPTS": options.strip()}
        async with open_proxy(self._upstreams, self._handle) as variables:
            with log.open("wb") as output:
                process = await asyncio.create_subprocess_shell(
                    self._command,
                    stdin=DEVNULL,
                    stdout=output,
                    stderr=STDOUT,
                    cwd=self._folder,
                    env={**os.environ, **variables, **reporting},
                    start_new_session=True,
                )
            try:
                return await self._wait(process)
            finally:
                await end(process)

    async def _wait(self, process: asyncio.subprocess.Process) -> int:
        self._last_heard = time.monotonic()
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), 0.2)
            if self._caller.usage.incomplete:
                raise OutOfRepliesError
            if process.returncode is not None:
                return process.returncode
            if not self._in_flight and time.monotonic() - self._last_heard > IDLE_SECONDS:
                raise InputError(
                    f"`{self._command}` made no call for {IDLE_SECONDS:g} seconds and did not end, "
                    "so it was stopped. Name a command that ends by itself."
                )

    async def _handle(self, call: Call, forward: Forward) -> None:
        body, edited = call.body or {}, None
        if call.api and is_request_of(self._prompt, body):
            self._own_calls += 1
            cut(self._prompt, body, Edit(self._variant))
            edited = body if self._variant else None
        unread = Request((Message("user", "x" * call.size),), 0)
        request = request_of(call.api, call.path, body) if call.api and body else unread
        model = ModelName(call.provider, model_of(call.path, body))
        self._in_flight += 1
        try:
            if call.is_post:
                await self._caller.pass_on(model, request, lambda: forward(edited))
            else:
                await forward(None)
        finally:
            self._in_flight, self._last_heard = self._in_flight - 1, time.monotonic()


def _end_of(log: Path) -> str:
    return masked(quote(log.read_text(errors="replace")[-300:]))


def _tests_in(report: Path) -> dict[str, bool]:
    """Empty where it wrote no JUnit file. A skipped test is left out."""
    tests: dict[str, bool] = {}
    with suppress(OSError, ElementTree.ParseError):
        for case in ElementTree.parse(report).iter("testcase"):
            name = masked("::".join(filter(None, (case.get("classname"), case.get("name")))))
            if case.find("skipped") is None:
                has_failed = any(case.find(x) is not None for x in ("failure", "error"))
                tests[name] = tests.get(name, True) and not has_failed
    return tests
