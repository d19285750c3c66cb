"""Where notifications go: to people through Apprise, or to a program as signed JSON."""

import hmac
import logging
import time
from base64 import b64decode, b64encode
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx
import msgspec
lazy from apprise import Apprise

from logwarden.core.clock import as_iso, now
from logwarden.core.display import counted
from logwarden.core.errors import NotificationError, UsageError
from logwarden.core.records import Document, stable_id
from logwarden.core.settings import ChannelSettings
from logwarden.outputs.rendering import render

TIMEOUT_SECONDS = 10

_STANDARD = "whsec_"


class News(NamedTuple):
    incident: Document
    is_escalation: bool


class Channel:
    def __init__(self, settings: ChannelSettings, position: int) -> None:
        self._url = settings.url.get_secret_value()
        self.id = stable_id(self._url)
        self.name = f"notification channel {position} ({urlsplit(self._url).scheme})"
        """Not the URL, which usually holds a token."""
        self.min_severity = settings.min_severity


class Messenger(Channel):
    def __init__(self, settings: ChannelSettings, position: int, templates: Path | None) -> None:
        super().__init__(settings, position)
        logging.getLogger("apprise").disabled = True  # it quotes URLs
        self._templates = templates
        self._apprise = Apprise()
        if not self._apprise.add(self._url):
            raise UsageError(f"Apprise does not accept the url of {self.name}.")

    def send(self, news: list[News]) -> None:
        """Several make one digest. The title can become a header, so it holds no log text."""
        severity = news[0].incident["logwarden"]["severity"]
        if len(news) > 1:
            title = f"{counted(len(news), 'incident')}, the gravest {severity}"
            body = render("notifications/digest.txt", self._templates, news=news)
        else:
            title = (
                f"incident is now {severity}" if news[0].is_escalation else f"{severity} incident"
            )
            body = render("notifications/incident.txt", self._templates, **news[0]._asdict())
        self._say(f"logwarden: {title}", body)

    def send_test(self) -> None:
        self._say("logwarden: test", "This channel works.")

    def _say(self, title: str, body: str) -> None:
        if not self._apprise.notify(title=title, body=body, body_format="text"):
            raise NotificationError(f"Cannot send to {self.name}.")


class Webhook(Channel):
    """Posts incidents as JSON, signed as the Standard Webhooks specification describes."""

    def __init__(self, settings: ChannelSettings, position: int, secret: str) -> None:
        super().__init__(settings, position)
        try:
            is_standard = secret.startswith(_STANDARD)
            encoded = secret.removeprefix(_STANDARD).rstrip("=")
            self._secret = (
                b64decode(encoded, validate=True, padded=False) if is_standard else secret.encode()
            )
        except ValueError:
            raise UsageError(
                f"The signing_secret of {self.name} is not base64 after whsec_."
            ) from None

    def send(self, news: News) -> None:
        ours = news.incident["logwarden"]
        kind = "incident.escalated" if news.is_escalation else "incident.opened"
        self._post(stable_id(ours["id"], ours["severity"]), {"type": kind, "data": news.incident})

    def send_test(self) -> None:
        self._post(stable_id(time.time()), {"type": "test", "data": {}})

    def _post(self, id: str, payload: Document) -> None:
        body = msgspec.json.encode(payload | {"timestamp": as_iso(now())})
        sent = str(now() // 1000)
        signature = hmac.digest(self._secret, f"{id}.{sent}.".encode() + body, "sha256")
        headers = {
            "content-type": "application/json",
            "webhook-id": id,
            "webhook-timestamp": sent,
            "webhook-signature": f"v1,{b64encode(signature).decode()}",
        }
        try:
            answer = httpx.post(
                self._url, content=body, headers=headers, timeout=TIMEOUT_SECONDS, trust_env=False
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise NotificationError(f"Cannot reach {self.name}: {type(error).__name__}.") from None
        if not answer.is_success:
            raise NotificationError(
                f"Cannot send to {self.name}: it answered {answer.status_code}."
            )


def open_channels(
    channels: list[ChannelSettings], templates: Path | None
) -> list[Messenger | Webhook]:
    return [
        Webhook(each, position, each.signing_secret.get_secret_value())
        if each.signing_secret
        else Messenger(each, position, templates)
        for position, each in enumerate(channels, 1)
    ]
