"""Runs a shell command with Ablato's embedded model as its OpenAI endpoint, so it needs no key."""

import asyncio
import os
import sys

from ablato.models.providers import resolve_model
from ablato.models.providers.local import PROVIDER
from ablato.models.providers.local.process import run_engine


async def main(command: str) -> int:
    model = resolve_model(f"local/{PROVIDER.example}")
    print(f"Starting {model}. The first start downloads it.", file=sys.stderr)
    async with run_engine(model, lambda _event: None) as (url, key):
        variables = {**os.environ, "OPENAI_BASE_URL": url, "OPENAI_API_KEY": key}
        return await (await asyncio.create_subprocess_shell(command, env=variables)).wait()


if __name__ == "__main__":
    sys.exit(asyncio.run(main(sys.argv[1])))
