"""One use of a command on a prompt, as the prompt stood at that moment."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types

from ablato.lsp.commands.messages import Offer, tell_with_button
from ablato.lsp.documents import OpenDocument
from ablato.lsp.session import Session
from ablato.models.calling.budget import cure_for
from ablato.prompt import Prompt
from ablato.results import Usage
from ablato.workspace.loading import load_prompt


@dataclass(frozen=True)
class Call:
    session: Session
    document: OpenDocument
    path: Path
    text: str
    request: types.ExecuteCommandParams
    file: str | None = None
    """Which of the prompt's files a position is in."""

    async def load(self) -> Prompt:
        """Afresh: the settings may have been saved since the last poll."""
        return await asyncio.to_thread(load_prompt, self.path, self.text)

    def tell(self, message: str, usage: Usage, offer: Offer | None = None) -> None:
        """How a job ended."""
        kind = types.MessageType.Info
        if usage.incomplete:
            kind, offer = types.MessageType.Warning, cure_for(usage.incomplete)
        tell_with_button(self.session, message, kind, offer, self.request)
