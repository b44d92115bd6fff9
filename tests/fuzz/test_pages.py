"""Every form and every link that a person can reach, sent with one thing wrong at a time. None may crash."""

import re
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from django.urls import Resolver404, resolve

pytestmark = [pytest.mark.slow, pytest.mark.django_db]

WRONG = [None, "", "a\0b", "9" * 30, "-1", "²", "nan", "{x} %(x)s <b>", "é" * 2000]
WRONG_TIMES = ["0001-01-01", "9999-12-31", "0001-01-01T00:00", "9999-12-31T23:59", "24:00"]
WRONG_IN_A_PATH = ["0", "9" * 30]
PAGES_OF_A_ROUTE = 4


def route_of(url):
    try:
        return resolve(urlsplit(url).path).route
    except Resolver404:
        return None


def as_filled_in(form):
    """What a browser would send. What is empty is filled in, so that a wrong value gets past the other checks."""
    fields = {}
    for field in form.select("input[name], select[name], textarea[name]"):
        name, kind = field["name"], field.get("type")
        if field.name == "select":
            option = field.select_one("option[selected]") or field.select_one("option")
            fields[name] = option.get("value", "") if option else ""
        elif kind in ("radio", "checkbox") and not field.has_attr("checked"):
            fields.setdefault(name, None)
        elif kind in ("date", "time", "datetime-local"):
            fields[name] = Time(field.get("value", ""))
        else:
            example = {"email": "lia@example.org", "password": "four words are plenty", "checkbox": "on"}
            default = example.get(kind, "Dona Rosa" if field.has_attr("required") else "")
            fields[name] = field.get("value") or field.text.strip() or default
    return {name: value for name, value in fields.items() if name != "csrfmiddlewaretoken"}


class Time(str):
    """The value of a field that takes a date or a time."""


def requests_on(url, html):
    page = BeautifulSoup(html, "html.parser")
    for link in page.select("a[href]"):
        target = urlsplit(urljoin(url, link["href"]))
        if not target.scheme:
            yield "get", target.path, dict(parse_qsl(target.query))
    for form in page.select("form:not([method=dialog])"):
        outside = page.select(f"button[form='{form['id']}']") if form.has_attr("id") else []
        for button in form.select("button[name], button[formaction]") + outside or [{}]:
            action = urljoin(url, button.get("formaction") or form.get("action", ""))
            pressed = {button["name"]: button.get("value", "")} if button.get("name") else {}
            yield form.get("method", "get").lower(), action, as_filled_in(form) | pressed


def crawl(send, start):
    """One of each kind of request: by its route, the names of its fields and the button that is pressed."""
    found, opened, waiting = {}, {}, list(start)
    while waiting:
        url = waiting.pop(0)
        alike = opened.setdefault(route_of(url), set())
        if url in alike or len(alike) >= PAGES_OF_A_ROUTE:
            continue
        alike.add(url)
        answer = send("get", url, follow=True)
        assert answer.status_code < 500, url
        if answer.streaming or "html" not in answer["Content-Type"]:
            continue
        for method, path, fields in requests_on(answer.request["PATH_INFO"], answer.text):
            if route := route_of(path):
                kind = (method, route, *sorted(fields), fields.get("action"), fields.get("do"))
                found.setdefault(kind, (method, path, fields))
                waiting += [path] * (method == "get")
    return list(found.values())


def spoiled(path, fields):
    yield path, fields
    for number in re.finditer(r"(?<=/)\d+(?=/)", path):
        for wrong in WRONG_IN_A_PATH:
            yield path[: number.start()] + wrong + path[number.end() :], fields
    for name, value in fields.items():
        for wrong in WRONG + WRONG_TIMES * isinstance(value, Time):
            yield path, fields | {name: wrong}


# Some of what each must reach, so that a crawl which has gone blind fails.
HARMLESS_TWICE = re.compile(
    r"admin/\w+/\w+/(.*/delete/)?|admin/logout/"
)  # the forms of Django's own lists and deletions
REACHES = {
    "visitor": {
        "groups/join/<slug:invite>/",
        "join/<slug:invite>/",
        "night/<slug:invite>/",
        "accounts/signup/",
        "games/lesson/",
    },
    "name_only": {"settings/way-back/new/", "settings/face/", "groups/<int:group_id>/in/", "games/play-now/"},
    "organiser": {
        *(f"tournaments/<int:tournament_id>/{page}/" for page in ("join", "leave", "plan", "start", "pause", "cancel")),
        *("game-night/", "tv/pair/", "tv/pairings/<int:pairing_id>/end/"),
        *(
            f"groups/<int:group_id>/{page}/"
            for page in ("deal", "time", "settings", "members", "close", "let-in", "chats")
        ),
        *(f"games/<int:game_id>/{page}/" for page in ("settings", "rematch", "invite", "report", "pause")),
    },
    "superuser": {"admin/site/thissite/", "admin/groups/group/<int:object_id>/moderate/"},
}


@pytest.mark.parametrize("who", REACHES)
def test_no_wrong_value_crashes_a_page(town, undone, who):
    def send(*arguments, **options):
        return undone(town.logins[who], *arguments, **options)

    games = [f"/games/{game_id}/" for game_id in town.games.values()]
    requests = crawl(send, ["/admin/"] if who == "superuser" else [*games, *town.links, "/"])
    if who == "superuser":  # the rest is any player's
        requests = [request for request in requests if request[1].startswith("/admin/")]
    assert REACHES[who] <= {route_of(path) for method, path, _ in requests if method == "post"}
    without_an_id = {
        route_of(path) for method, path, fields in requests if method == "post" and "page_id" not in fields
    }
    assert [route for route in without_an_id if not HARMLESS_TWICE.fullmatch(route)] == []
    crashes, tried = {}, set()
    for method, right_path, right in requests:
        for path, fields in spoiled(right_path, right):
            changed = {name: value for name, value in fields.items() if value != right[name]}
            attempt = (method, route_of(path), path != right_path and path, *changed.items())
            if attempt in tried and (changed or path != right_path):
                continue
            tried.add(attempt)
            answer = send(method, path, {name: value for name, value in fields.items() if value is not None})
            if answer.status_code >= 500:
                crashes[f"{method} {path} {changed!r:.60}"] = repr(answer.exc_info[1])[:150]
    assert not crashes, "\n".join(f"{sent}: {error}" for sent, error in crashes.items())
