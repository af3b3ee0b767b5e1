"""A deployment on Azure OpenAI, through its v1 API."""

import re
from contextlib import AbstractAsyncContextManager

from ablato.models.apis import bearer, openai_chat_at
from ablato.models.completion import Adapter
from ablato.models.events import OnEvent
from ablato.models.provider import ModelName, Provider, from_environment


def _connect(model: ModelName, _: OnEvent) -> AbstractAsyncContextManager[Adapter]:
    url = re.sub("/openai(/.*)?$", "", model.url) + "/openai/v1"
    has_key = from_environment(model.provider.key_variable)
    return openai_chat_at(model, url, {"api-key": model.key} if has_key else bearer(model.key))


PROVIDER = Provider(
    prefix="azure",
    example="my-deployment",
    url_variable="AZURE_OPENAI_ENDPOINT",
    key_variable="AZURE_OPENAI_API_KEY",
    token_variable="AZURE_OPENAI_AD_TOKEN",
    headers_variable="OPENAI_CUSTOM_HEADERS",
    connect=_connect,
    cure_if_not_found="Check the deployment's name, and AZURE_OPENAI_ENDPOINT.",
)
