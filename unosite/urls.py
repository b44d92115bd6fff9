from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog

from games.web import rate_limits


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    page = render_to_string("400.html", {"wrong_address": isinstance(exception, DisallowedHost)})
    return HttpResponseBadRequest(page)


# The admin's own login form would go round two-factor login, rate limits and bans.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
# And its password form would leave sockets open, and offer nothing about tokens.
admin.site.password_change = lambda request: redirect("account_change_password")  # type: ignore[assignment, method-assign, misc]
handler400 = bad_request
handler429 = rate_limits.too_many_requests
handler500 = "games.web.middleware.server_error"

urlpatterns = [
    path("", include("games.urls")),
    path("admin/", admin.site.urls),
    path("catalog.js", JavaScriptCatalog.as_view(packages=["unosite"]), name="catalog"),
]
