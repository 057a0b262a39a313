"""Django's database sessions and allauth's sign-in, with the two reads of every page compiled."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db import DEFAULT_DB_ALIAS
from django.utils import timezone

from accounts.models import User
from core.compiled import CompiledQuery

_USER_FIELDS = [field.attname for field in User._meta.concrete_fields]
# A session names the backend that began it, and Django ends it if that is not in the settings.
_RENAMED = {"allauth.account.auth_backends.AuthenticationBackend": "accounts.sessions.Backend"}

_user = CompiledQuery(lambda id_: User.objects.filter(id=id_).values_list(*_USER_FIELDS))
_session = CompiledQuery(
    lambda key: Session.objects.filter(session_key=key).values_list("session_data", "expire_date")
)


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        key = self.session_key or ""
        rows = _session.rows(key) if key.isalnum() else []
        if not rows or rows[0][1] <= timezone.now():
            self._session_key = None
            return {}
        session = self.decode(rows[0][0])
        if backend := _RENAMED.get(session.get(BACKEND_SESSION_KEY, "")):
            session[BACKEND_SESSION_KEY] = backend
        return session


class Backend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        users = (User.from_db(DEFAULT_DB_ALIAS, _USER_FIELDS, row) for row in _user.rows(user_id))
        return next(filter(self.user_can_authenticate, users), None)
