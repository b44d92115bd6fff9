import re
from pathlib import Path

import pytest

from games.accounts.faces import ANIMALS, COLORS
from games.accounts.names import fold
from games.engine import bots

pytestmark = pytest.mark.django_db
STATIC = Path(__file__).parents[2] / "static"


def faces(view):
    return [(seat["avatar"], seat["avatar_color"]) for seat in view["players"]]


def test_every_animal_is_drawn_and_every_colour_is_painted():
    assert set(re.findall(r'<symbol id="(\w+)"', (STATIC / "faces.svg").read_text())) == set(ANIMALS)
    assert set(re.findall(r'data-tint="(\w+)"', (STATIC / "web/components.css").read_text())) == set(COLORS)


def test_each_bot_is_its_own_animal_in_a_colour_of_its_own(ana):
    ana.open_table(seats=10)
    for _ in range(9):
        view = ana.post("bots")
    animals, colors = zip(*faces(view), strict=True)
    assert list(animals[1:]) == [fold(name) for name in bots.NAMES[:9]]
    assert len(set(animals)) == 10
    assert len(set(colors)) == 10


def test_ten_people_who_chose_nothing_all_differ_though_their_given_faces_clash(person):
    people = [person(f"Maria {number}") for number in range(40)]
    host, *guests = people[::13] + people[10:40:10] + people[1:4]
    assert host.get("/me")["avatar"] == guests[0].get("/me")["avatar"]
    host.open_table(*guests, seats=10)
    animals, colors = zip(*faces(host.view()), strict=True)
    assert len(set(animals)) == 10
    assert len(set(colors)) == 10


def test_a_chosen_face_is_worn_at_a_running_table_and_outranks_a_given_one(table, ana, bia):
    table("red-1 red-2", "red-3 red-4")
    ana.play("red-1")
    anas = faces(ana.view())[0]
    bia.post("/me/face", avatar=anas[0], avatar_color=anas[1])
    now = faces(bia.post("chat", text="Olha eu"))
    assert now[1] == anas
    assert now[0][0] != anas[0]
    assert ana.get("/players/Bia")["avatar"] == anas[0]


def test_two_who_chose_alike_keep_the_animal_and_differ_in_colour(ana, bia):
    for each in (ana, bia):
        each.post("/me/face", avatar="onca", avatar_color="lime")
    ana.open_table(bia)
    assert faces(ana.view()) == [("onca", "lime"), ("onca", "sky")]


def test_the_page_saves_a_face_and_names_a_wrong_choice(ana):
    ana.browser.post("/settings/face/", {"avatar": "boto", "avatar_color": "sea"})
    refused = ana.browser.post("/settings/face/", {"avatar": "panda", "avatar_color": "sun"})
    assert "panda is not one of the available choices" in refused.text
    assert ana.refusal("/me/face", avatar="panda") == (422, "malformed")
    me = ana.post("/me/face", avatar_color="pink")
    assert (me["avatar"], me["avatar_color"]) == ("boto", "pink")
    assert "faces.svg#boto" in ana.browser.get("/settings/").text
