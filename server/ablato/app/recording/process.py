"""Starts the user's command, and sees that signals reach it once."""

import asyncio
import os
import re
import shutil
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from ablato.errors import InputError
from ablato.models.provider import Provider, from_environment
from ablato.models.proxy.upstreams import upstreams

_SIGNALS = [getattr(signal, x) for x in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, x)]
_ASSIGNMENT = re.compile(rb"^[ \t]*(?:export )?(\w+)[ \t]*=[ \t]*[\"']?http", re.MULTILINE)
_SAMPLES = ("example", "sample", "template", "dist")


def upstreams_here(root: Path) -> tuple[dict[str, Provider], list[str]]:
    """Those that the proxy can take over, and a note on each of the others.

    An app that reads its endpoint from `.env` would prefer the proxy's variable. Its requests would
    then go to the vendor in place of that endpoint.
    """
    found, notes = upstreams(), []
    for file in sorted({x for folder in (root, Path.cwd()) for x in folder.glob(".env*")}):
        with suppress(OSError):
            names = _ASSIGNMENT.findall(file.read_bytes()) * (not file.name.endswith(_SAMPLES))
            for name in (
                x for x in map(bytes.decode, names) if x in found and not from_environment(x)
            ):
                prefix = found[name].prefix
                found = {x: provider for x, provider in found.items() if provider.prefix != prefix}
                notes.append(
                    f"{file.name} sets {name}, so those calls went round the proxy. "
                    f"Export {name} in your shell, and try again."
                )
    return found, notes


def program_of(command: Sequence[str]) -> str:
    if found := shutil.which(command[0]):
        return found
    cure = "Leave out the quotes around it." if " " in command[0] else "Check its name and PATH."
    raise InputError(f"The command '{command[0]}' was not found. {cure}")


async def run_in_foreground(command: Sequence[str], variables: Mapping[str, str]) -> int:
    """With this process's streams. Gives the exit code, as a shell would."""
    has_terminal = _has_terminal()
    try:
        process = await asyncio.create_subprocess_exec(
            program_of(command),
            *command[1:],
            env={**os.environ, **variables},
            process_group=None if has_terminal else 0,
        )
    except OSError as error:
        raise InputError(f"'{command[0]}' cannot be started: {error.strerror}. Check it.") from None

    def pass_on(number: int, _frame: object) -> None:
        with suppress(ProcessLookupError):
            if not has_terminal:
                os.killpg(process.pid, number)
            elif number != signal.SIGINT:  # The terminal has sent it that one too.
                process.send_signal(number)

    with ExitStack() as stack:
        for number in _SIGNALS:
            stack.callback(signal.signal, number, signal.signal(number, pass_on))
        code = await process.wait()
    return code if code >= 0 else 128 - code


async def end(process: asyncio.subprocess.Process) -> None:
    """With its children, for which it must lead a session of its own."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            await (
                await asyncio.create_subprocess_exec(
                    "taskkill", "/T", "/F", "/PID", str(process.pid)
                )
            ).wait()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    await process.wait()


def _has_terminal() -> bool:
    with suppress(OSError), Path("/dev/tty").open("rb") as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return sys.platform == "win32"
