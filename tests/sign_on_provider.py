"""A real OpenID Connect provider on loopback."""

from contextlib import contextmanager
from operator import attrgetter

import pytest
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from oidc_provider_mock import run_server_in_thread


@contextmanager
def running_provider(**options):
    """Gives the issuer's address."""
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread(require_nonce=True, **options) as running:
        # The provider still reads these from the request. Authlib 1.10 keeps them only in its payload.
        for name in ("redirect_uri", "data"):
            patch.setattr(FlaskOAuth2Request, name, property(attrgetter(f"payload.{name}")), raising=False)
        yield f"http://localhost:{running.server_port}"
