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
    """The address of Elasticsearch or OpenSearch. It must not contain a username or password."""
    cloud_id: str | None = None
    """An Elastic Cloud ID, in place of `url`."""
    api_key: SecretStr | None = None
    """The encoded API key. It is best given in an environment variable or `api_key_file`."""
    api_key_file: FilePath | None = None
    """A file that holds the API key."""
    username: str | None = None
    """The account to log in with, in place of an API key. It needs a password."""
    password: SecretStr | None = None
    """The password for `username`."""
    password_file: FilePath | None = None
    """A file that holds the password."""
    ca_file: FilePath | None = None
    """The certificate of a private authority, trusted in place of the public ones."""
    fingerprint: Annotated[str, Field(pattern=r"^(?:[0-9a-fA-F]{2}:?){32}$")] | None = None
    """The SHA-256 of a certificate in the server's chain, in place of `ca_file`."""
    client_cert: FilePath | None = None
    """A client certificate to present to the server."""
    client_key: FilePath | None = None
    """The private key of `client_cert`, if it is in a separate file."""
    timeout_seconds: PositiveFloat = 60
    """How long to wait for the answer to one request."""
    max_events_per_second: PositiveFloat | None = None
    """Slows reading down to spare the cluster. A backfill's workers share this limit."""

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
    """A log line."""
    label: Literal["benign", "malicious"]
    """The right verdict on that line."""


class OllamaSettings(Section):
    enabled: bool = True
    """Whether to use the LLM. `--no-llm` turns it off for one command."""
    url: HttpUrl = HttpUrl("http://localhost:11434")
    """The address of the Ollama server."""
    model: str | None = None
    """The model to ask. By default, logwarden chooses the best one that is installed."""
    second_model: str | None = None
    """A model to ask where the first has no vote, or gives an unusable answer."""
    timeout_seconds: PositiveFloat = 120
    """How long to wait for one answer."""
    budget_seconds: PositiveFloat = 300
    """How long `scan`, `backfill` and `run --once` let the model work. The daemon gives it this
    long in every ten minutes."""
    concurrency: Annotated[int, Field(ge=1, le=16)] = 1
    """How many questions the model is asked at once."""
    context_tokens: Annotated[int, Field(ge=4096)] = 8192
    """The size of the model's context window."""
    qualify: bool = True
    """Whether a model is calibrated first, and votes only on the activities that it judges well."""
    notes: list[Annotated[str, Field(max_length=500)]] = []
    """Facts about your site, which the model is shown beside related events."""
    examples: list[PromptExample] = []
    """Labelled lines, which the model is shown beside similar events."""


class DaemonSettings(Section):
    poll_seconds: PositiveFloat = 5
    """How often the daemon looks for new events."""
    retention_days: Annotated[float, Field(ge=2)] = 90
    """How long closed incidents and the state are kept, and how late an event may arrive."""
    retrain_hours: Annotated[float, Field(ge=0)] = 24
    """How often the classifier is retrained if there are new labels. 0 turns this off."""
    http_host: str = "127.0.0.1"
    """The address on which `/healthz` and `/metrics` are served."""
    http_port: Annotated[int, Field(ge=0, le=65535)] = 9478
    """The port on which `/healthz` and `/metrics` are served."""


class ChannelSettings(Section):
    url: SecretStr
    """An Apprise URL, or the address of a webhook if there is a `signing_secret`."""
    min_severity: Literal["low", "medium", "high", "critical"] = "high"
    """The lowest severity of incident that this channel is told about."""
    signing_secret: Annotated[SecretStr, Field(min_length=16)] | None = None
    """Makes the channel a webhook that receives JSON signed with this secret."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.signing_secret and not self.url.get_secret_value().startswith(("http:", "https:")):
            raise ValueError("a signed webhook needs an http or https url")
        return self


class FieldMap(Section):
    source: str
    """A pattern for the name of the index or file, such as `shop-*`."""
    fields: dict[str, str]
    """For each ECS field, the name that it has in this source."""
    values: dict[str, str] = {}
    """ECS fields that all of its events are given, such as `event.category: authentication`."""


class SourceModel(Section):
    source: str
    """A pattern for the name of the index or file, such as `netflow-*`."""
    model_dir: DirectoryPath
    """A model folder that `logwarden train` wrote."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="LOGWARDEN_", env_nested_delimiter="__", env_ignore_empty=True, extra="forbid"
    )

    elasticsearch: ClusterSettings = ClusterSettings()
    """How to reach the cluster. These settings apply to OpenSearch too."""
    ollama: OllamaSettings = OllamaSettings()
    """The local LLM."""
    daemon: DaemonSettings = DaemonSettings()
    """Settings for `logwarden run`."""
    notifications: list[ChannelSettings] = []
    """The channels that are told about incidents."""
    index: Annotated[str, Field(min_length=1)] = USUAL_SOURCES
    """The index patterns to read, separated by commas. `-name` leaves an index out."""
    index_prefix: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9._-]*$")] = "logwarden"
    """The start of the name of each index that logwarden writes, as in `logwarden-alerts`."""
    state_dir: Path = Field(default_factory=_default_state_dir)
    """The folder for the state files. By default it is `$XDG_STATE_HOME/logwarden`, or
    `~/.local/state/logwarden`."""
    rules: list[DirectoryPath] = []
    """Folders of Sigma rules, which are loaded after the bundled ones."""
    exceptions: FilePath | None = None
    """A YAML file of exceptions."""
    field_maps: list[FieldMap] = []
    """Where a source keeps its fields, if it is neither ECS nor a known format."""
    trusted_proxies: list[Network] = []
    """Your proxies, load balancers and CDNs, whose `X-Forwarded-For` header is believed."""
    own_networks: list[Network] = []
    """Your public addresses, which are never offered for blocking."""
    geoip: list[FilePath] = []
    """MMDB files, such as GeoLite2 City and ASN, for logins that the shipper did not locate."""
    learning_hours: PositiveFloat = 24
    """How long a host or account is watched before anything about it counts as unusual."""
    templates_dir: DirectoryPath | None = None
    """A folder whose `prompts/`, `reports/` and `notifications/` override the bundled templates."""
    model_dir: DirectoryPath | None = None
    """A model folder that `logwarden train` wrote, to apply to every source."""
    models: list[SourceModel] = []
    """Trained models that each apply to some sources only."""
    timezone: ZoneInfo = ZoneInfo("UTC")
    """The time zone of times that name none, in logs and on the command line."""
    year: Annotated[int, Field(ge=1970, le=9998)] | None = None
    """The year of times that name none. By default it is the latest that is not in the future."""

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
