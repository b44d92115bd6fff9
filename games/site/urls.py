from django.urls import path

from games.site import checkup, first_start, health, views

urlpatterns = [
    path("privacy/", views.privacy, name="privacy"),
    path("manifest.json", views.manifest, name="manifest"),
    path("service-worker.js", views.service_worker),
    path("first-start/<slug:secret>/", first_start.make_first_admin, name="first_start"),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("checkup", checkup.echo, name="checkup"),
    path("metrics", health.metrics),
]
