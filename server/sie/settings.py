"""Configuration, read from SIE_* environment variables. docs/configuration.md describes each."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self
from uuid import UUID

from platformdirs import user_cache_path, user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, HttpUrl, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")


def _default_data_dir() -> Path:
    # PostgreSQL does not run as root, and no other user can enter root's home.
    return Path("/var/lib/sie") if os.geteuid() == 0 else user_data_path("sie")


def _origin(value: str) -> str:
    """Spelled as a browser spells it in the Origin header."""
    url = HttpUrl(value) if value.lower().startswith(("http://", "https://")) else None
    if not url or url.path != "/" or url.query or url.fragment or url.username or "*" in value:
        raise ValueError("give a scheme and a host only, such as https://sie.example.com")
    return str(url).removesuffix("/")


def _listed(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _model(value: str) -> str:
    provider, _, name = value.strip().partition(":")
    if provider.lower() not in ("openai", "anthropic", "google", "gemini") or not name:
        raise ValueError("give provider:name, where the provider is openai, anthropic or google")
    return f"{provider.lower()}:{name}"


Address = Annotated[str, AfterValidator(lambda value: str(HttpUrl(value)).removesuffix("/"))]
Origin = Annotated[str, AfterValidator(_origin)]
Hours = Annotated[float, Field(gt=0, le=24 * 365)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SIE_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    data_dir: Path = Field(default_factory=_default_data_dir)
    database_url: str | None = Field(default=None, repr=False)
    app_database_url: str | None = Field(default=None, repr=False)
    pooled_database_url: str | None = Field(default=None, repr=False)
    redis_url: str | None = Field(default=None, repr=False)

    requests_per_minute: int = Field(default=600_000, ge=1)
    sign_ins_per_minute: int = Field(default=1_200, ge=1)
    log_level: Annotated[Literal["info", "warning", "error"], BeforeValidator(str.lower)] = (
        "warning"
    )
    banner: bool = True

    key_dir: Path | None = None
    retention_years: int = Field(default=7, ge=7, le=100)

    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    embedding_model_file: str = "onnx/model_quantized.onnx"
    contradiction_model: str = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
    model_cache_dir: Path = Field(default_factory=lambda: user_cache_path("sie") / "models")

    llm_model: Annotated[str, AfterValidator(_model)] | None = None
    llm_base_url: Address | None = Field(default=None, repr=False)
    llm_api_key: str | None = Field(default=None, repr=False)
    llm_json_schema: bool = True
    llm_seconds: float = Field(default=4.5, gt=0, le=600)
    llm_scenario_seconds: float = Field(default=30, gt=0, le=600)
    enable_dynamic_questions: bool = Field(
        default=True, validation_alias="ENABLE_DYNAMIC_SOCRATIC_QUESTIONS"
    )
    cognee_url: Address | None = Field(default=None, repr=False)
    cognee_api_key: str | None = Field(default=None, repr=False)

    public_url: Origin | None = None
    allowed_origins: Annotated[tuple[Origin, ...], NoDecode, BeforeValidator(_listed)] = ()
    sign_in_link_hours: Hours = 72
    session_hours: Hours = 14 * 24
    oidc_issuer: str | None = Field(default=None, pattern=r"^https?://.")
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = Field(default=None, repr=False)
    oidc_tenant_id: UUID | None = None

    smtp_url: str | None = Field(default=None, repr=False, pattern=r"^smtps?://.")
    mail_from: str = "Socratic Inquiry Engine <sie@localhost>"
    webhooks_allow_internal: bool = False

    url: str | None = None
    token: str | None = Field(default=None, repr=False)

    @model_validator(mode="after")
    def _oidc_is_whole(self) -> Self:
        needed = (self.oidc_issuer, self.oidc_client_id, self.oidc_tenant_id)
        if any(needed) and not all(needed):
            raise ValueError(
                "set SIE_OIDC_ISSUER, SIE_OIDC_CLIENT_ID and SIE_OIDC_TENANT_ID together"
            )
        return self
