"""Two games that differ only in hidden cards look the same to a seat, and to a spectator."""

import json
import re

import httpx
import pytest

MY_HAND = "red-1 red-9 green-2 green-3"
# Bia holds the twin of the red 1 in one game only, and all that she and Caio draw differs too.
HIDDEN = [
    ("red-1 red-7 blue-1 blue-2", "yellow-1 yellow-2", "blue-3 blue-4 blue-5 blue-6"),
    ("red-7 yellow-3 yellow-4 wild", "green-4 green-5", "green-6 yellow-6 wild-draw4 yellow-8"),
]
INCIDENTAL = [
    r"\d{4}-\d\d-\d\dT[\d:.+]+",  # times
    r'"times": ?\[[^]]*\]|lost the slap \([^)]*\)',  # reaction times
    r"\b[0-9a-f]{64}\b",  # the seed's hash
    r'"invite": ?"[^"]+"|/join/[\w-]+|value="\w{64}"',  # the invite and the CSRF token
    r'"id": ?\d+|(games|shows)(/|%2F)\d+|game=\d+|Table \d+|after=\d+|data-waiting="\d+"',  # the game's id
]


def observe(site, cast, watcher, bia_hand, caio_hand, draw):
    """Everything that the site tells the watcher during a play, a 7, talk, a draw and a slap."""
    ana, bia, caio, zeca = cast
    settings = {"draw": draw, "cut_seconds": 0, "turn_seconds": 600, "slap_seconds": 60}
    zeca.game_id = site.table([ana, bia, caio], MY_HAND, bia_hand, caio_hand, **settings)
    script = [
        lambda: ana.play("red-1"),
        lambda: bia.play("red-7"),
        lambda: bia.post("chat", text="oops"),
        lambda: caio.move("draw"),
        lambda: ana.play("red-9"),
        lambda: ana.move("slap", ms=0),
        lambda: caio.move("slap", ms=0),
        lambda: bia.move("slap", ms=60_000),
        lambda: caio.move("resign"),
    ]
    told = []
    with watcher.socket() as plain, watcher.socket("page/") as paged:
        for step in [lambda: None, *script]:
            step()
            told += [plain.next(), paged.next("view", "changes"), watcher.view(), watcher.get("/games")["items"][:1]]
            told.append(watcher.request("POST", "moves", {"do": "cut", "card": "wild-draw4"}).json())
            told.append(watcher.request("GET", "record").json())
            page = httpx.get(f"{site.url}/games/{ana.game_id}/", cookies={"sessionid": watcher.cookie}, trust_env=False)
            told.append(page.raise_for_status().text)
    bia.move("resign")
    texts = (item if isinstance(item, str) else json.dumps(item) for item in told)
    return [re.sub("|".join(INCIDENTAL), "*", text) for text in texts]


@pytest.mark.parametrize(("watcher", "alike"), [(0, True), (3, True), (1, False)], ids=["seat", "spectator", "control"])
def test_hidden_cards_change_nothing_that_is_told(small_site, watcher, alike):
    cast = small_site.players("Ana", "Bia", "Caio", "Zeca")
    first, second = (observe(small_site, cast, cast[watcher], *hidden) for hidden in HIDDEN)
    if alike:
        assert first == second
    else:
        assert first != second


def observe_pairs(site, cast, watcher, caios_hand, rules):
    ana, bia, caio, duda, zeca = cast
    hands = (MY_HAND, "red-7 blue-1 blue-2", caios_hand, "red-2 red-3 red-4")
    settings = {"cut_seconds": 0, "turn_seconds": 600, "pace": "days", "forced": False}
    zeca.game_id = site.table([ana, bia, caio, duda], *hands, rules={"teams": 2, **rules}, **settings)
    told = []
    with watcher.socket() as plain, watcher.socket("page/") as paged:
        for step in (lambda: None, lambda: ana.play("red-1"), lambda: bia.play("red-7"), lambda: caio.move("draw")):
            step()
            page = httpx.get(f"{site.url}/games/{ana.game_id}/", cookies={"sessionid": watcher.cookie}, trust_env=False)
            told += [plain.view(), paged.view(), watcher.get("events"), watcher.get("playback"), page.text]
    for player in (bia, duda):
        player.move("resign")
    return re.sub("|".join(INCIDENTAL), "*", json.dumps(told).replace('\\"', '"'))


@pytest.mark.parametrize(
    ("watcher", "is_open", "alike"),
    [(0, True, False), (0, False, True), (1, True, True), (4, True, True)],
    ids=["partner", "closed partner", "rival", "spectator"],
)
def test_a_hand_is_told_only_to_a_partner_and_only_if_it_is_open(small_site, watcher, is_open, alike):
    cast, rules = small_site.players("Ana", "Bia", "Caio", "Duda", "Zeca"), {"open_partners": is_open}
    first, second = (observe_pairs(small_site, cast, cast[watcher], hand, rules) for _, hand, _ in HIDDEN)
    assert (first == second) == alike


def frames_until_a_heartbeat(socket):
    socket.send(type="heartbeat")
    return list(iter(lambda: socket.next()["type"], "heartbeat"))


@pytest.mark.parametrize("dealt", [False, True], ids=["waiting", "playing"])
def test_a_plan_and_a_try_reach_only_their_own_player(site, dealt):
    ana, bia, zeca = site.players("Ana", "Bia", "Zeca")
    settings = {"pace": "days", "slap_mode": "ahead", "slap_seconds": 60}
    if dealt:
        site.table([ana, bia], MY_HAND, "red-7 blue-1 blue-2", **settings)
    else:
        ana.open_table(bia, **settings)
    zeca.game_id = ana.game_id

    def told(watcher):
        page = httpx.get(f"{site.url}/games/{ana.game_id}/", cookies={"sessionid": watcher.cookie}, trust_env=False)
        answers = [watcher.view(), watcher.get("events"), watcher.request("GET", "playback").json(), page.text]
        return re.sub("|".join(INCIDENTAL), "*", json.dumps(answers).replace('\\"', '"'))

    before = [told(ana), told(zeca), told(bia)]
    with ana.socket() as rival, zeca.socket() as spectator, bia.socket() as own:
        version = [socket.view()["version"] for socket in (rival, spectator, own)][-1]
        if dealt:
            bia.post("plan", moves=[{"card": "blue-2"}])
            assert own.view()["plan"] == {"moves": [{"card": "blue-2"}]}
        bia.post("reflex")
        own.view(lambda view: view["reflex"] == "go")
        own.send(type="move", move={"do": "slap"})
        assert own.view(lambda view: view["slap_ahead_ms"])["version"] == version
        assert frames_until_a_heartbeat(rival) == frames_until_a_heartbeat(spectator) == []
    assert [told(watcher) == was for watcher, was in zip((ana, zeca, bia), before, strict=True)] == [True, True, False]
