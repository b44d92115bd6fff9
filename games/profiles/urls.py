from django.urls import path

from games.profiles import views

urlpatterns = [
    path("settings/", views.preferences, name="settings"),
    path("settings/vacation/", views.vacation, name="vacation"),
    path("settings/size/", views.set_size, name="set_size"),
    path("settings/name/", views.rename, name="rename"),
    path("settings/face/", views.choose_face, name="choose_face"),
    path("settings/way-back/new/", views.replace_login_link, name="new_login_link"),
    path("settings/way-back/saved/", views.login_link_saved, name="login_link_saved"),
    path("back/<slug:secret>/", views.log_in_by_link, name="login_link"),
    path("settings/tokens/", views.tokens, name="tokens"),
    path("settings/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke_token"),
    path("settings/data.json", views.download, name="download"),
    path("settings/close/", views.close, name="close_account"),
    path("block/<int:user_id>/", views.block, name="block"),
    path("advisories/<int:banner_id>/", views.dismiss_banner, name="dismiss_banner"),
]
