"""What an operator can set for the API."""

from typing import Annotated

from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from demandpool.errors import invalid_fields


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DEMANDPOOL_", env_ignore_empty=True, validate_default=False)

    cors_origins: Annotated[list[str], NoDecode] = []
    reads_per_minute: int = Field(60_000, ge=1)
    writes_per_minute: int = Field(600, ge=1)
    queued_jobs: int = Field(500, ge=1)

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _by_commas(cls, given: str) -> list[str]:
        return [origin.strip().rstrip("/") for origin in given.split(",") if origin.strip()]

    @classmethod
    def from_environment(cls) -> "Settings":
        try:
            return cls()
        except ValidationError as error:
            raise invalid_fields(each | {"loc": ("DEMANDPOOL", *each["loc"])} for each in error.errors()) from None
