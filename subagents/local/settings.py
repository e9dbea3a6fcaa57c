"""The `options` of a local model. Imports no model code, so that `check` stays quick."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


class LocalOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    tool_calls: Literal["auto", "native", "planner"] = Field(
        default="auto",
        description="Who writes them: the model (`native`), or the planner for small models.",
    )
    reasoning: bool = Field(default=False, description="Let a native model think first.")
    threads: int | None = Field(default=None, gt=0, description="By default, one a core, up to 8.")
    nice: int = Field(default=19, ge=0, le=19, description="How readily it yields the CPU.")
    gpu_layers: int = Field(default=-1, ge=-1, description="Layers on the GPU. -1 is all that fit.")
    context: int | None = Field(
        default=None, ge=1024, description="Tokens of context, shared by all requests."
    )
    parallel: int = Field(default=2, gt=0, le=64, description="Requests decoded together.")
    cache_mb: int = Field(default=2048, ge=0, description="Megabytes for prompts already read.")
    matcher: str | None = Field(default=None, description="The encoder that helps pick tools.")
    batch: int = Field(default=128, ge=32, description="Tokens read between looks at the queue.")
