from django.contrib import admin
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog

from unosite import health, installing
from unosite.accounts import views as accounts

urlpatterns = [
    path("", include("games.urls")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
    path("healthz", health.healthz),
    path("manifest.json", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker),
    path("settings/push/", accounts.subscribe, name="subscribe"),
    path("language/", accounts.set_language, name="set_language"),
    path("catalog.js", JavaScriptCatalog.as_view(packages=["unosite"]), name="catalog"),
]
