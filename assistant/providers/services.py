"""From a model's name to its provider."""

from pkgutil import resolve_name
from urllib.parse import urlsplit

from assistant.errors import ProviderError, SettingsError
from assistant.providers.base import Provider
from assistant.settings import Settings, provider_of
from assistant.settings.declaring import name_of
from assistant.settings.services import SERVICES, Service
from assistant.util.threads import start_thread
from ingest import IbidError
from ingest.system.endpoints import Endpoint, UnusableKey


def make_provider(name: str, settings: Settings) -> Provider:
    """Checks the name, the key and the URL. It imports no SDK and makes no request."""
    if name.strip().lower() == "quote":
        from assistant.providers.quote import QuoteProvider

        return QuoteProvider()
    service = SERVICES.get(provider_of(name))
    if not service or not (model := name.partition("/")[2].strip() or service.default_model):
        forms = ", ".join(f"{known}/ID" for known in SERVICES)
        raise SettingsError(f"{name!r} is not a model's name. Write {forms} or quote.")
    protocol = resolve_name(f"assistant.providers.{service.protocol}")
    provider: Provider = protocol(_endpoint(service, model, settings), settings)
    return provider


def start_loading(settings: Settings) -> None:
    """Return at once, and import the chosen model's SDK, which takes longer than a search.

    Any failure comes again, and is reported, when the model is first used.
    """
    if settings.chosen_model != "quote":
        start_thread(lambda: make_provider(settings.chosen_model, settings).warm_up())


def _endpoint(service: Service, model: str, settings: Settings) -> Endpoint:
    host = service.host
    key, url = settings.key(host.name), settings.url(host.name)
    if not (url or host.url):
        raise SettingsError(f"{host.name}/{model} needs its server's URL: give --base-url.")
    given = (each for each in service.key_variables if getattr(settings, name_of(each)))
    try:
        endpoint = host.endpoint(
            model,
            url,
            key,
            key_variable=next(given, host.key_variable),
            timeout=settings.timeout,
            retries=settings.retries,
        )
    except UnusableKey as error:
        is_left_out = not key and name_of(host.key_variable) in settings.dotenv.values
        reason = f" The one in {settings.dotenv.path} is not trusted; --yes would use it."
        raise ProviderError(f"{error}{reason if is_left_out else ''}") from None
    except IbidError as error:
        raise SettingsError(str(error)) from None
    if key and host.url and url == settings.base_url:
        _refuse_rivals(endpoint)
    return endpoint


def _refuse_rivals(endpoint: Endpoint) -> None:
    hostname = urlsplit(endpoint.url).hostname
    for name, other in SERVICES.items():
        is_rival = name != endpoint.provider and other.host.needs_key
        if is_rival and hostname == urlsplit(other.host.url).hostname:
            raise SettingsError(
                f"{endpoint.key_variable} is not sent to {hostname}, which is another provider's "
                f"server. Use --model {name}/ID."
            )
