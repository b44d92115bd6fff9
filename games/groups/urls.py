from django.urls import path

from games.groups.views import login_requests, organising, playing

urlpatterns = [
    path("", playing.my_groups, name="groups"),
    path("new/", playing.new, name="new_group"),
    path("join/<slug:invite>/", playing.invitation, name="group_invitation"),
    path("join/<slug:invite>/ask/", login_requests.ask, name="ask_to_be_let_in"),
    path("asking/", login_requests.wait, name="asking"),
    path("<int:group_id>/let-in/", login_requests.answer, name="let_in"),
    path("<int:group_id>/", playing.group, name="group"),
    path("<int:group_id>/games/", playing.games, name="group_games"),
    path("<int:group_id>/games/<int:game_id>/climb/", playing.climb),
    path("<int:group_id>/seasons/<int:number>/", playing.season, name="season"),
    path("<int:group_id>/seasons/<int:number>/standings.csv", playing.standings_file, name="standings_file"),
    path("<int:group_id>/calendar.ics", playing.calendar, name="group_calendar"),
    path("<int:group_id>/in/", playing.be_in, name="be_in"),
    path("<int:group_id>/leave/", playing.leave, name="leave_group"),
    path("<int:group_id>/report/", playing.report, name="report_group"),
    path("<int:group_id>/members/", organising.member_list, name="group_members"),
    path("<int:group_id>/deal/", organising.deal, name="deal_round"),
    path("<int:group_id>/time/", organising.set_time, name="round_time"),
    path("<int:group_id>/settings/", organising.settings, name="group_settings"),
    path("<int:group_id>/link/", organising.replace_link, name="replace_link"),
    path("<int:group_id>/seasons/<int:number>/end/", organising.end_season, name="end_season"),
    path("<int:group_id>/close/", organising.close, name="close_group"),
]
