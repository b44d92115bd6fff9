"""What is posted in a group's chat, on Telegram and on Discord."""

import pytest

from games.accounts.models import User
from games.chat_apps.clients.discord import is_a_webhook
from games.chat_apps.models import GroupChat
from games.groups.models import Member
from tests.support import rigging
from tests.support.chat_services import WEBHOOK_SECRET, refusal
from tests.support.forms import errors_on
from tests.support.groups import Circle
from tests.support.tournaments import Cup

pytestmark = [pytest.mark.slow, pytest.mark.django_db]

FAMILY, SUPERGROUP, HOUR, DAY = -500, -100_123_456_789, 3600, 86_400
AGAINST = " \N{MULTIPLICATION SIGN} "
OVER_DAYS = {"pace": "days", "turn_seconds": 7 * DAY, "seats": 3}


@pytest.fixture
def connect(telegram, discord, tend):
    """Connects a group to a service. Returns a function that gives what has been posted since it last did."""

    def to(service, group):
        server = telegram if service == "telegram" else discord
        if service == "telegram":
            telegram.open(group.post("telegram")["url"], FAMILY)
        else:
            group.post("settings", discord_webhook=discord.webhook)

        def posted(seconds=3):
            tend(seconds)
            posted.bodies, server.sent = server.sent, []
            return [body.get("text") or body["content"] for body in posted.bodies]

        assert "will be posted here" in posted()[0]
        return posted

    return to


BOTH = pytest.mark.parametrize("service", ["telegram", "discord"])


@BOTH
def test_deals_results_and_champions_are_posted_once_and_nothing_else(connect, family, ana, bia, caio, zeca, service):
    family.play_a_round(caio)
    family.read()
    posted = connect(service, family)
    assert family.read(bia)["chats"] == [service]
    family.deal()
    link = f"http://127.0.0.1:8000{family.link}"
    assert posted() == [f"UNO · Os Silva\n\n🃏 Round 2 is dealt\n• Ana, Bia and Caio\n\n{link}"]
    family.admit(zeca)
    ana.post("chat", text="oi")
    ana.move("resign")
    assert posted() == []
    caio.move("resign")
    [result] = posted()
    assert "🏁 Bia beat " in result
    family.post("seasons/end")
    assert posted() == [f"UNO · Os Silva\n🏆 Season 1 goes to Bia and Caio.\n\n{link}"]
    family.post("settings", auto_deal=False)
    assert posted(2 * DAY) == []


@BOTH
def test_a_tournament_is_posted_round_by_round(connect, ana, bia, caio, duda, service):
    night = Cup(ana, bia, caio, duda, name="Copa", table={"seats": 2, "turn_seconds": 600})
    posted = connect(service, night.circle)
    night.start()
    assert "Copa · Round 1 is dealt" in posted()[0]
    night.play_a_round()
    [text] = posted()
    assert (text.count(" beat "), "Copa · Final is dealt" in text) == (2, True)
    night.finish(night.tables(consolation=True)[0])
    assert posted() == []
    [champion] = night.play_out()["champions"]
    assert f"🏆 Copa goes to {champion}." in posted()[0]


def test_a_tournament_in_pairs_is_posted_with_its_partners_and_its_bye(connect, person):
    people = [person(name) for name in ("Ana", "Bia", "Caio", "Duda", "Edu", "Fafa")]
    night = Cup(*people, table={"pace": "days", "rules": {"teams": 2}})
    for one, other in zip(people[::2], people[1::2], strict=True):
        night.post("join", one, partner=other.name)
    posted = connect("telegram", night.circle)
    night.start()
    pairs = ["Ana and Bia", "Caio and Duda", "Edu and Fafa"]
    bye = " and ".join(night.read()["rounds"][0]["byes"])
    table = AGAINST.join(pair for pair in pairs if pair != bye)
    assert f"• {table}\nOn to the next round with a bye: {bye}.\n" in posted()[0]

    rigging.set_user("Ana", language="pt-br")
    for _round in range(2):
        [playing] = night.tables()
        night.win_with(playing, "blue-1", "blue-2", "blue-3")
    assert f"🏆 Torneio: o título é de {' e '.join(night.read()['champions'])}." in posted()[0]


def test_a_round_in_pairs_is_posted_with_its_partners(connect, ana, bia, caio):
    group = Circle(ana, bia, caio, table={"seats": 4, "turn_seconds": 600, "rules": {"teams": 2}})
    posted = connect("telegram", group)
    [seats] = group.deal()
    teams = [" and ".join(sorted(set(seats[at::2]) & set(group.people))) for at in range(2)]
    assert f"• {AGAINST.join(sorted(teams))}\n" in posted()[0]


@BOTH
def test_one_bulletin_a_day_at_six_in_the_organisers_language_if_anyone_is_awaited(connect, ana, bia, service):
    group = Circle(ana, bia, table=OVER_DAYS)
    rigging.set_user("Ana", time_zone="America/Recife")
    posted = connect(service, group)
    rigging.set_user("Ana", language="pt-br")
    assert posted(10 * HOUR) == []  # 19:00 there, with no game
    group.deal()
    for each in (ana, bia):
        each.post("orders", forced=False)
    assert len(posted()) == 1
    assert posted(22.5 * HOUR) == []
    [bulletin] = posted(HOUR)
    assert "⏳ De quem é a vez" in bulletin
    assert posted(HOUR) == []
    assert posted(28 * HOUR) == []  # the site was down until after 22:00
    bia.move("resign")
    assert len(posted()) == 1
    assert posted.bodies[0].get("disable_notification") or posted.bodies[0]["flags"] & 1 << 12


def test_the_bot_answers_uno_and_no_other_talk(connect, telegram, family):
    posted = connect("telegram", family)
    family.deal()
    posted()
    for text in ("bom dia", "/help", "/uno@OtherBot", "/start"):
        telegram.say(FAMILY, text)
    assert posted() == []
    for text in ("/uno", "/uno@UnoBot", "/uno"):
        telegram.say(FAMILY, text)
    [text] = posted()
    assert "Who is awaited" in text
    assert posted() == []


def test_only_someone_who_is_still_an_organiser_adds_the_bot(telegram, tend, family, bia, zeca):
    assert family.refusal("telegram", bia) == (403, "not_organiser")
    assert family.refusal("telegram", zeca) == (404, "not_found")
    url = family.post("telegram")["url"]
    family.post("members", name="Bia", organiser=True)
    family.post("members", bia, name="Ana", organiser=False)
    telegram.open(url, FAMILY)
    tend()
    assert family.read()["chats"] == []


@BOTH
def test_a_link_that_was_replaced_to_keep_someone_out_is_not_posted(connect, family, service):
    posted = connect(service, family)
    family.post("remove", name="Caio")
    family.deal()
    [text] = posted()
    assert text.endswith(f"{family.path}/")


@BOTH
@pytest.mark.parametrize("how", ["an organiser", "a moderator", "its organiser goes", "it is gone", "closing"])
def test_disconnecting(connect, telegram, discord, family, mod, ana, bia, service, how):
    posted = connect(service, family)
    family.post("members", name="Bia", organiser=True)
    if how == "an organiser":
        bia.browser.post(f"{family.path}/chats/", {"disconnect": service})
    elif how == "a moderator":
        mod.do("disconnect", f"chat_apps/groupchat/{GroupChat.objects.get().pk}")
    elif how == "its organiser goes":
        family.post("remove", bia, name="Ana")
    elif how == "it is gone":
        telegram.gone[FAMILY] = refusal(403, "Forbidden: bot was kicked from the group chat")
        discord.faults = [(404, {"message": "Unknown Webhook", "code": 10015})]
    family.post("close" if how == "closing" else "rounds", bia)
    posted()
    assert (posted.bodies if how != "closing" else [], family.read(bia)["chats"]) == ([], [])
    assert ("is no longer posted" in bia.browser.get("/").text) == (how not in ("an organiser", "closing"))


def test_the_api_disconnects_too(connect, family, ana):
    connect("telegram", family)
    connect("discord", family)
    assert ana.request("DELETE", f"{family.path}/telegram").status_code == 204
    assert family.post("settings", auto_deal=True)["chats"] == ["discord"]
    assert family.post("settings", discord_webhook=None)["chats"] == []


@pytest.mark.parametrize("told", ["by an update", "by a refusal"])
def test_a_group_that_became_a_supergroup(connect, telegram, family, told):
    posted = connect("telegram", family)
    upgraded = "Bad Request: group chat was upgraded to a supergroup chat"
    telegram.gone[FAMILY] = refusal(400, upgraded, migrate_to_chat_id=SUPERGROUP)
    if told == "by an update":
        telegram.say(FAMILY, "", migrate_to_chat_id=SUPERGROUP)
    family.deal()
    assert len(posted() or posted()) == 1
    assert posted.bodies[0]["chat_id"] == SUPERGROUP


@BOTH
def test_it_waits_as_asked_and_outlasts_an_outage(connect, telegram, discord, family, host, caplog, service):
    posted = connect(service, family)
    telegram.faults = [refusal(429, "Too Many Requests", retry_after=65), (502, "")]
    discord.faults = [(429, {"retry_after": 64.57, "global": False}), (307, {}, {"Location": "/elsewhere"})]
    family.deal()
    assert posted() == posted(64) == []
    assert "is failing" not in host.browser.get("/admin/").text
    assert posted(1) == []
    assert "is failing" in host.browser.get("/admin/").text
    assert "did not go through" in family.page("chats/").text
    assert len(posted(10)) == 1
    assert "did not go through" not in family.page("chats/").text
    assert WEBHOOK_SECRET not in caplog.text
    assert "/elsewhere" not in dict(discord.requests)


def test_discords_empty_bucket_is_waited_for(connect, discord, family):
    posted = connect("discord", family)
    discord.faults = [(200, {}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "20.5"})]
    family.play_a_round()
    posted()
    family.deal()
    assert posted(20) == []
    assert len(posted(1)) == 1


def test_names_stay_text(connect, person, ana):
    name = "@everyone 😀 **Os** [a](https://e.vil) <@&1> :smile:"
    group = Circle(ana, person("_Bia_"), person("caio.com"), name=name)
    on_telegram = connect("telegram", group)
    group.deal()
    [text] = on_telegram()
    body, units = on_telegram.bodies[0], text.encode("utf-16-le")
    assert (name in text, "parse_mode" in body) == (True, False)
    kept = [units[2 * each["offset"] :][: 2 * each["length"]].decode("utf-16-le") for each in body["entities"]]
    assert kept == ["@everyone", "https://e.vil)", "caio.com"]

    on_discord = connect("discord", group)
    group.deal(even_if_running=True, after=1)
    [text] = on_discord()
    assert on_discord.bodies[0]["allowed_mentions"] == {"parse": []}
    assert "@\u200beveryone 😀 \\*\\*Os\\*\\* \\[a\\](https\\://e.vil) \\<@\u200b&1\\> \\:smile:" in text
    assert "\\_Bia\\_" in text
    assert text.endswith(group.link)


@BOTH
def test_a_crowds_deal_is_cut_to_the_limit(connect, ana, clock, service):
    group = Circle(ana, table=OVER_DAYS | {"seats": 10})
    names = [f"Maria_Aparecida_{n}" for n in range(249)]
    users = User.objects.bulk_create(User(username=name, name_key=name) for name in names)
    Member.objects.bulk_create(Member(group_id=group.id, user=user, joined_at=clock.now()) for user in users)
    posted = connect(service, group)
    group.post("rounds")
    [text] = posted()
    assert " more\n\nhttp" in text
    assert len(text) > {"telegram": 3800, "discord": 1700}[service]


@pytest.mark.parametrize(
    "address",
    [
        "http://discord.com/api/webhooks/1/a",
        "https://discord.com.evil.example/api/webhooks/1/a",
        "https://discord.com@evil.example/api/webhooks/1/a",
        "https://evil.example/discord.com/api/webhooks/1/a",
        "https://evildiscord.com/api/webhooks/1/a",
        "https://discord.com:8443/api/webhooks/1/a",
        "https://discord.com/api/webhooks/1/a/../../../users",
        "https://discord.com/api/webhooks/1/a\nb",
        "https://discord.gg/invite",
    ],
)
def test_only_discords_own_webhooks_are_taken(family, ana, address):
    refused = ana.request("POST", f"{family.path}/settings", {"discord_webhook": address, "name": "Outra"})
    assert (refused.status_code, address in refused.text, family.read()["name"]) == (422, False, "Os Silva")
    page = ana.browser.post(f"{family.path}/chats/", {"webhook": address})
    assert ("not the address of a webhook" in errors_on(page), address in page.text) == (True, False)


def test_all_of_its_own_are():
    for host in ("discord.com", "discordapp.com", "ptb.discord.com", "canary.discord.com"):
        assert is_a_webhook(f"https://{host}/api/webhooks/223704706495545344/{WEBHOOK_SECRET}")
    assert is_a_webhook(f"https://discord.com/api/v10/webhooks/1/{WEBHOOK_SECRET}?thread_id=2")


def test_a_webhook_is_never_shown_again_and_is_checked_when_used(discord, tend, family, ana, host, settings):
    saved = ana.browser.post(f"{family.path}/chats/", {"webhook": f" {discord.webhook} "}, follow=True)
    admin = f"/admin/chat_apps/groupchat/{GroupChat.objects.get().pk}/change/"
    pages = [saved, ana.request("GET", family.path), ana.browser.get("/settings/data.json"), host.browser.get(admin)]
    assert [page.status_code for page in pages] == [200] * 4
    assert WEBHOOK_SECRET not in "".join(page.text for page in pages)
    settings.DISCORD_HOSTS = "discord.com"
    tend()
    assert (discord.requests, family.read()["chats"]) == ([], [])
