import asyncio

from ablato.chat import Message, Request
from ablato.models.calling.budget import Budget, Limits
from ablato.models.embedders import EMBEDDERS
from ablato.models.prices import Price
from ablato.models.providers import resolve_model

FREE = Price(resolve_model("ollama/any"))


def request(user="Hi", system="Be brief.", max_tokens=50, repeat=0):
    return Request((Message("system", system), Message("user", user)), max_tokens, repeat)


async def ask_many(caller, count):
    return await asyncio.gather(*(caller.ask(request(str(number))) for number in range(count)))


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110 (the provider is in another thread)
            await asyncio.sleep(0.005)


async def embed(texts, store):
    return await EMBEDDERS["voyage"].embed(texts, store, Budget(Limits(), FREE))


def connect(model, on_event):
    model.require_setup()
    return model.provider.connect(model, on_event)
