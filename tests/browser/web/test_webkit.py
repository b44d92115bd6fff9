"""Safari's engine, as Debian builds it. It draws some things unlike Chromium."""

import os
import subprocess
import time
from contextlib import suppress

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.webkitgtk.service import Service

from tests.support import rigging
from tests.support.pages import A_SHORT_GAME, LARGE_PHONE, MAX_GAME_SECONDS, NEXT_STEP
from tests.support.services import needs, wait_for

pytestmark = pytest.mark.slow

# The driver's own console flag misses errors.
LISTEN = """
  window.errors = [];
  const keep = (event) => errors.push(`${event.type}: ${event.message ?? event.reason ?? event.blockedURI}`);
  for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"]) addEventListener(kind, keep, true);
  console.error = (...words) => errors.push(words.join(" "));
"""
# The colour of one point of a screenshot, read by the browser itself.
PIXEL = """
  const [png, x, y, done] = arguments, image = new Image();
  image.onload = () => {
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    done([...canvas.getContext("2d").getImageData(x, y, 1, 1).data]);
  };
  image.src = `data:image/png;base64,${png}`;
"""
# Throws confetti again and again, and says how much of it was in the air at once.
STORM = """
  const [done] = arguments;
  const file = performance.getEntriesByType("resource").find(({ name }) => name.includes("/shared/animations."));
  import(file.name).then(async ({ celebrate, stopAnimations }) => {
    let most = 0;
    for (let frame = 1; frame <= 120; frame++) {
      celebrate(false);
      await new Promise(requestAnimationFrame);
      most = Math.max(most, document.getAnimations().length);
      if (frame % 30 === 0) stopAnimations();
    }
    done(most);
  });
"""


class WebKit:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def sit(self, player):
        self.driver.get(f"{self.url}/rules/")
        self.driver.add_cookie({"name": "sessionid", "value": player.cookie})
        self.driver.get(f"{self.url}/games/{player.game_id}/")
        self.run(LISTEN)
        self.find("body[data-line=online]")

    def run(self, script):
        return self.driver.execute_script(script)

    def find(self, selector):
        return wait_for(
            lambda: [*filter(lambda found: found.is_displayed(), self.driver.find_elements("css selector", selector))]
        )[0]


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    program, home = needs("WebKitWebDriver", "WebKitWebDriver"), tmp_path_factory.mktemp("webkit")
    (home / "gtk-3.0").mkdir()
    # Or the browser's own toolbar keeps its window wider than a phone.
    (home / "gtk-3.0/gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0; }")
    command = [needs("Xvfb", "Xvfb"), "-displayfd", "1", "-screen", "0", "800x1100x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = {
                **os.environ,
                "DISPLAY": f":{screen.stdout.readline().strip()}",
                "XDG_CONFIG_HOME": str(home),
            }
            options = webdriver.WebKitGTKOptions()
            options.ignore_local_proxy_environment_variables()
            with webdriver.WebKitGTK(options, Service(program, env=environment)) as driver:
                driver.set_window_size(LARGE_PHONE["width"], LARGE_PHONE["height"])
                wait_for(lambda: driver.execute_script("return innerWidth") == LARGE_PHONE["width"])
                yield driver
        finally:
            screen.terminate()


@pytest.fixture
def webkit(driver, small_site):
    webkit = WebKit(driver, small_site.url)
    yield webkit
    assert webkit.run("return errors") == []


def test_a_whole_game_from_the_waiting_room(webkit, small_site):
    ana, bia = small_site.players("Ana", "Bia")
    ana.open_table(bia, cut_seconds=0, turn_seconds=600)
    webkit.sit(ana)
    # The driver would not scroll a button out from under the bar of places, as a person does.
    webkit.run("document.querySelector('#start').scrollIntoView({ block: 'center' })")
    webkit.find("#start").click()
    webkit.find("#hand button")
    small_site.inside(rigging.deal_again, ana.game_id, A_SHORT_GAME)
    ana.post("chat", text="which brings the new deal to the page")
    deadline = time.monotonic() + MAX_GAME_SECONDS
    while (step := webkit.run(f"return ({NEXT_STEP})()")) != "#result":
        assert time.monotonic() < deadline, step
        if step:
            with suppress(WebDriverException):  # the table moved on first
                webkit.driver.find_element("css selector", step).click()
        if legal := bia.view()["legal"]:
            bia.request("POST", "moves", {**legal[0], "uno": True})
    view = ana.view()
    assert webkit.find("#result-title").text == ("You won!", f"{bia.name} won!")[view["winner"]]
    assert "timeout" not in {move["do"] for move in ana.get("record")["moves"]}


def test_the_slap_target_is_round_and_within_the_screen(webkit, deal):
    ana, _ = deal("red-9 red-1 red-2", "green-1 green-2")
    webkit.sit(ana)
    ana.play("red-9")
    box = webkit.find("#slap").rect
    assert box["width"] == pytest.approx(box["height"], abs=1)
    assert 0 < box["x"] < LARGE_PHONE["width"] - box["width"]


def test_a_card_that_can_cut_glows(webkit, deal):
    ana, _, caio = deal("red-6 red-1 red-2", "green-1 green-2", "red-6 green-3")
    webkit.sit(caio)
    ana.play("red-6")
    box = webkit.find("#hand .cuttable").rect

    def is_gold():
        """Where the page would be nearly white. A screenshot can be a frame behind the page."""
        red, green, blue, _ = webkit.driver.execute_async_script(
            PIXEL, webkit.driver.get_screenshot_as_base64(), round(box["x"]) - 4, round(box["y"]) + 20
        )
        return red > green > blue + 80

    assert wait_for(is_gold)


def test_a_storm_of_effects_does_not_crash_the_page(webkit, deal):
    ana, _ = deal("red-1 red-2", "green-1 green-2")
    webkit.sit(ana)
    webkit.driver.set_script_timeout(MAX_GAME_SECONDS)
    assert webkit.driver.execute_async_script(STORM) > 100
