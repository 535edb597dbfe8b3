"""Configuration, read from SIE_* environment variables. docs/configuration.md describes each."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


def _default_data_dir() -> Path:
    # PostgreSQL does not run as root, and no other user can enter root's home.
    return Path("/var/lib/sie") if os.geteuid() == 0 else user_data_path("sie")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SIE_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=_default_data_dir)
    database_url: str | None = Field(default=None, repr=False)
    app_database_url: str | None = Field(default=None, repr=False)
    redis_url: str | None = Field(default=None, repr=False)

    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    embedding_model_file: str = "onnx/model_quantized.onnx"
    model_cache_dir: Path = Field(default_factory=lambda: user_cache_path("sie") / "models")

    public_url: str | None = None
    smtp_url: str | None = Field(default=None, repr=False, pattern=r"^smtps?://.")
    mail_from: str = "Socratic Inquiry Engine <sie@localhost>"
    webhooks_allow_internal: bool = False

    url: str | None = None
    token: str | None = Field(default=None, repr=False)
