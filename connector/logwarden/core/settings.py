"""Settings: a YAML file, overridden by the environment, overridden by flags."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    DirectoryPath,
    Field,
    FilePath,
    HttpUrl,
    IPvAnyNetwork,
    PositiveFloat,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from logwarden.core.errors import UsageError

_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parents[1]

KIBANA = _ROOT / "kibana" / "generated"
RULES = _ROOT / "rules"
TEMPLATES = _ROOT / "templates"


USUAL_SOURCES = "logs-*,filebeat-*,winlogbeat-*,auditbeat-*,logstash-*,wazuh-alerts-*"


Network = Annotated[IPvAnyNetwork, BeforeValidator(lambda it: ip_network(str(it), strict=False))]


def _default_state_dir() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "logwarden"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ClusterSettings(Section):
    url: HttpUrl = HttpUrl("http://localhost:9200")
    cloud_id: str | None = None
    api_key: SecretStr | None = None
    api_key_file: FilePath | None = None
    username: str | None = None
    password: SecretStr | None = None
    password_file: FilePath | None = None
    ca_file: FilePath | None = None
    fingerprint: Annotated[str, Field(pattern=r"^(?:[0-9a-fA-F]{2}:?){32}$")] | None = None
    client_cert: FilePath | None = None
    client_key: FilePath | None = None
    timeout_seconds: PositiveFloat = 60
    max_events_per_second: PositiveFloat | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        uses_tls = self.cloud_id or self.url.scheme == "https"
        faults = {
            "give the username and password as settings, not inside the url": self.url.username,
            "give both a username and a password, or neither": (
                bool(self.username) != bool(self.password or self.password_file)
            ),
            "certificate settings need an https url": (
                (self.ca_file or self.fingerprint or self.client_cert) and not uses_tls
            ),
            "give ca_file or fingerprint, not both": self.ca_file and self.fingerprint,
            "client_key needs client_cert": self.client_key and not self.client_cert,
        }
        if found := [fault for fault, is_present in faults.items() if is_present]:
            raise ValueError("; ".join(found))
        return self


class PromptExample(Section):
    event: Annotated[str, Field(max_length=1000)]
    label: Literal["benign", "malicious"]


class OllamaSettings(Section):
    enabled: bool = True
    url: HttpUrl = HttpUrl("http://localhost:11434")
    model: str | None = None
    second_model: str | None = None
    timeout_seconds: PositiveFloat = 120
    budget_seconds: PositiveFloat = 300
    concurrency: Annotated[int, Field(ge=1, le=16)] = 1
    context_tokens: Annotated[int, Field(ge=4096)] = 8192
    qualify: bool = True
    notes: list[Annotated[str, Field(max_length=500)]] = []
    examples: list[PromptExample] = []


class DaemonSettings(Section):
    poll_seconds: PositiveFloat = 5
    retention_days: Annotated[float, Field(ge=2)] = 90
    retrain_hours: Annotated[float, Field(ge=0)] = 24
    http_host: str = "127.0.0.1"
    http_port: Annotated[int, Field(ge=0, le=65535)] = 9478


class ChannelSettings(Section):
    url: SecretStr
    min_severity: Literal["low", "medium", "high", "critical"] = "high"
    signing_secret: Annotated[SecretStr, Field(min_length=16)] | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.signing_secret and not self.url.get_secret_value().startswith(("http:", "https:")):
            raise ValueError("a signed webhook needs an http or https url")
        return self


class FieldMap(Section):
    source: str
    fields: dict[str, str]


class SourceModel(Section):
    source: str
    model_dir: DirectoryPath


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="LOGWARDEN_", env_nested_delimiter="__", env_ignore_empty=True, extra="forbid"
    )

    elasticsearch: ClusterSettings = ClusterSettings()
    ollama: OllamaSettings = OllamaSettings()
    daemon: DaemonSettings = DaemonSettings()
    notifications: list[ChannelSettings] = []
    index: Annotated[str, Field(min_length=1)] = USUAL_SOURCES
    index_prefix: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9._-]*$")] = "logwarden"
    state_dir: Path = Field(default_factory=_default_state_dir)
    rules: list[DirectoryPath] = []
    exceptions: FilePath | None = None
    field_maps: list[FieldMap] = []
    trusted_proxies: list[Network] = []
    own_networks: list[Network] = []
    learning_hours: PositiveFloat = 24
    templates_dir: DirectoryPath | None = None
    model_dir: DirectoryPath | None = None
    models: list[SourceModel] = []
    timezone: ZoneInfo = ZoneInfo("UTC")
    year: Annotated[int, Field(ge=1970, le=9998)] | None = None

    def with_ollama(self, **changes: object) -> Self:
        return self.model_copy(update={"ollama": self.ollama.model_copy(update=changes)})

    def without_llm(self) -> Self:
        return self.with_ollama(enabled=False)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def load_settings(config: Path | None = None) -> Settings:
    content = (read_yaml(config) if config else None) or {}
    if not isinstance(content, dict):
        raise UsageError(f"{config} must hold `name: value` settings.")
    with explained_faults("The settings are wrong:"):
        return Settings(**{str(name): it for name, it in content.items() if it is not None})


@contextmanager
def explained_faults(heading: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        # Only the place and the fault: pydantic's own text repeats values, which may be secrets.
        faults = [
            f"  {'.'.join(map(_place, fault['loc']))}: "
            + ("unknown setting" if fault["type"] == "extra_forbidden" else fault["msg"])
            for fault in error.errors()
        ]
        raise UsageError("\n".join([heading, *faults])) from None
    except SettingsError as error:
        raise UsageError(f"A LOGWARDEN_ variable is not valid JSON: {error}") from None


def _place(key: str | int) -> str:
    return f"entry {key + 1}" if isinstance(key, int) else key


def read_yaml(path: Path) -> Any:
    try:
        return yaml.safe_load(path.read_bytes())
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        # The other kinds of error may quote a value, which could be a secret.
        cause = f" ({error.problem})" if isinstance(error, yaml.scanner.ScannerError) else ""
        raise UsageError(f"{path}{place}: not valid YAML{cause}.") from None
