"""The models on Vertex AI that are not Claude, through its OpenAI-compatible endpoint."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import google.auth
from google.auth.exceptions import GoogleAuthError
from google.auth.transport.requests import Request

from ablato.errors import SetupError
from ablato.models.apis import bearer
from ablato.models.apis.openai_chat import OpenAIChat
from ablato.models.provider import ModelName, from_environment

_SCOPE = "https://www.googleapis.com/auth/cloud-platform"


def vertex_chat(model: ModelName) -> OpenAIChat:
    region = from_environment("CLOUD_ML_REGION") or from_environment("GOOGLE_CLOUD_LOCATION")
    project = from_environment("ANTHROPIC_VERTEX_PROJECT_ID") or from_environment(
        "GOOGLE_CLOUD_PROJECT"
    )
    if not (region and project):
        raise SetupError(f"{model} is not set up. Set CLOUD_ML_REGION and GOOGLE_CLOUD_PROJECT.")
    hosts = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}
    base = (
        model.custom_url or f"https://{hosts.get(region, f'{region}-aiplatform')}.googleapis.com/v1"
    )
    url = f"{base}/projects/{project}/locations/{region}/endpoints/openapi"
    published = model if "/" in model.name else replace(model, name=f"google/{model.name}")
    return OpenAIChat(published, url, bearer(model.key), None if model.key else _signing(model))


def _signing(model: ModelName) -> Callable[[], dict[str, str]]:
    """A token lasts an hour, and a run may take longer."""
    found: list[Any] = []

    def headers() -> dict[str, str]:
        signed: dict[str, str] = {}
        try:
            if not found:
                found.append(google.auth.default([_SCOPE])[0])
            found[0].before_request(Request(), "POST", model.url, signed)
        except GoogleAuthError as error:
            raise SetupError(
                f"{model} found no usable credentials ({type(error).__name__}). "
                "Sign in with your cloud's own tool, or set its variables."
            ) from None
        return signed

    return headers
