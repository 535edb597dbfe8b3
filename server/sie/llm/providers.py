"""One request to a provider, through pydantic-ai. Imported only where a model is configured."""

from dataclasses import dataclass
from typing import Self

import httpx2
from pydantic_ai import ModelRequest, ModelResponse, SystemPromptPart, UserPromptPart, exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition

from sie.errors import BadInputError
from sie.llm.faults import Fault, FaultError
from sie.llm.model import Prompt
from sie.settings import Settings

# The narrowest first.
_FAULTS: dict[type[Exception], Fault] = {
    exceptions.ModelAuthenticationError: Fault.REFUSED_KEY,
    exceptions.ModelNotFoundError: Fault.UNKNOWN_MODEL,
    exceptions.ModelQuotaExceededError: Fault.NO_QUOTA,
    exceptions.ModelRateLimitError: Fault.RATE_LIMITED,
    exceptions.ModelTimeoutError: Fault.TIMED_OUT,
    exceptions.ModelConnectionError: Fault.UNREACHABLE,
    exceptions.ModelUnavailableError: Fault.SERVER_ERROR,
    exceptions.ModelServerError: Fault.SERVER_ERROR,
    exceptions.ContentFilterError: Fault.BLOCKED,
    exceptions.ModelEmptyResponseError: Fault.EMPTY,
    exceptions.ModelHTTPError: Fault.REJECTED,
}


@dataclass(frozen=True)
class Provider:
    model: Model
    http: httpx2.AsyncClient
    takes_schema: bool

    @classmethod
    def of(cls, settings: Settings) -> Self:
        assert settings.llm_model
        provider, _, name = settings.llm_model.partition(":")
        # A provider's own key, from its usual variable, must not go to another address.
        key = settings.llm_api_key or ("none" if settings.llm_base_url else None)
        http = httpx2.AsyncClient(timeout=None)  # The caller's deadline covers all of it.
        try:
            model = _MODELS[provider](name, settings.llm_base_url, key, http)
        except exceptions.UserError:
            raise BadInputError(f"Set SIE_LLM_API_KEY to use {settings.llm_model}.") from None
        is_able = model.profile.get("supports_json_schema_output", False)
        return cls(model, http, settings.llm_json_schema and is_able)

    async def request(self, prompt: Prompt) -> ModelResponse:
        message = ModelRequest([SystemPromptPart(prompt.instructions), UserPromptPart(prompt.data)])
        shape = ModelRequestParameters(
            output_mode="native" if self.takes_schema else "prompted",
            output_object=OutputObjectDefinition(prompt.json_schema, prompt.key, strict=True),
            prompted_output_template=False,  # Our instructions show the format already.
        )
        try:
            return await model_request(
                self.model,
                [message],
                # Thinking would use up the budget for output, and leave no text.
                model_settings={"max_tokens": prompt.max_output_tokens, "thinking": False},
                model_request_parameters=shape,
                instrument=False,
            )
        # The SDKs raise whatever a reply of the wrong shape happens to cause.
        except Exception as error:
            fault = next((it for kind, it in _FAULTS.items() if isinstance(error, kind)), None)
            status, delay = (getattr(error, it, None) for it in ("status_code", "retry_after"))
            raise FaultError(fault or Fault.MALFORMED, status, delay) from error


def _openai(name: str, url: str | None, key: str | None, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(base_url=url, api_key=key, http_client=http)
    provider.client.max_retries = 0
    # Ollama and others ignore max_completion_tokens, which would leave the output unbounded.
    is_other = url is not None and not name.startswith(("gpt-", "o1", "o3", "o4"))
    profile = OpenAIModelProfile(openai_chat_supports_max_completion_tokens=not is_other)
    return OpenAIChatModel(name, provider=provider, profile=profile)


def _anthropic(name: str, url: str | None, key: str | None, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    provider = AnthropicProvider(base_url=url, api_key=key, http_client=http)
    provider.client.max_retries = 0
    return AnthropicModel(name, provider=provider)


def _google(name: str, url: str | None, key: str | None, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    return GoogleModel(name, provider=GoogleProvider(base_url=url, api_key=key, http_client=http))


_MODELS = {"openai": _openai, "anthropic": _anthropic, "google": _google, "gemini": _google}
