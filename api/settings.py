"""What an operator can set for the API."""

import os

from pydantic import BaseModel, Field, field_validator

from demandpool.errors import validated


class Settings(BaseModel):
    """Each comes from the variable DEMANDPOOL_ and its name in capitals."""

    cors_origins: list[str] = []
    reads_per_minute: int = Field(60_000, ge=1)
    writes_per_minute: int = Field(600, ge=1)
    queued_jobs: int = Field(500, ge=1)

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _by_commas(cls, given: str) -> list[str]:
        return [origin.strip().rstrip("/") for origin in given.split(",") if origin.strip()]

    @classmethod
    def from_environment(cls) -> "Settings":
        given = {name: os.environ.get(f"DEMANDPOOL_{name.upper()}") for name in cls.model_fields}
        return validated(cls, {name: value for name, value in given.items() if value}, "DEMANDPOOL")
