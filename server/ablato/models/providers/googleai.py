"""Gemini, through Google's OpenAI-compatible endpoint."""

from ablato.models.apis import connect_openai_chat
from ablato.models.provider import Provider

PROVIDER = Provider(
    prefix="googleai",
    example="gemini-flash-latest",
    url="https://generativelanguage.googleapis.com/v1beta/openai",
    url_variable="GEMINI_BASE_URL",
    key_variable="GEMINI_API_KEY",
    token_variable="GOOGLE_API_KEY",
    root_variable="GOOGLE_GEMINI_BASE_URL",
    priced_as="google",
    connect=connect_openai_chat,
)
