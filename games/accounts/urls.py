from django.urls import include, path

from games.accounts import views

urlpatterns = [
    path("accounts/signup/", views.SignUp.as_view()),
    path("accounts/email/", views.ChangeEmail.as_view()),
    path("accounts/confirm-email/<str:key>/", views.ConfirmEmail.as_view()),
    path("accounts/sessions/", views.Logins.as_view()),
    path("accounts/sessions/<int:login_id>/end/", views.end_login, name="end_login"),
    path("accounts/", include("allauth.urls")),
    path("language/", views.set_language, name="set_language"),
]
