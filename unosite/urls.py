from django.contrib import admin
from django.urls import include, path
from django.views.i18n import JavaScriptCatalog, set_language

from unosite import health

urlpatterns = [
    path("", include("games.urls")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
    path("healthz", health.healthz),
    path("language/", set_language, name="set_language"),
    path("catalog.js", JavaScriptCatalog.as_view(packages=["unosite"]), name="catalog"),
]
