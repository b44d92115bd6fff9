"""The TV, as the room sees it."""

import io
import re

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

HD = {"width": 1280, "height": 720}
ULTRA_HD = {"width": 3840, "height": 2160}

# Text under a thirtieth of the screen's height, and anything that is off the screen or lies on a neighbour.
FAULTS = """() => {
  const faults = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [text, parent] = [texts.currentNode.data.trim(), texts.currentNode.parentElement];
    const box = parent.getBoundingClientRect();
    if (!text || !box.height || parent.closest(".visually-hidden")) continue;
    if (parseFloat(getComputedStyle(parent).fontSize) < innerHeight / 30 - 0.5) faults.push(`small: ${text}`);
    const margins = [box.left, box.top, innerWidth - box.right, innerHeight - box.bottom];
    if (Math.min(...margins) < -1) faults.push(`off: ${text}`);
  }
  const parts = document.querySelectorAll(
    ".seat, .middle .pile, .tiles li, .heat, .crowd li, .scan, .strip, .latecomers, header, .caption",
  );
  const boxes = [...parts].map((node) => [node.textContent.trim(), node.getBoundingClientRect()]);
  for (const [at, [name, a]] of boxes.entries()) {
    for (const [other, b] of boxes.slice(at + 1)) {
      const shared = (from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
      if (Math.min(shared("left", "right"), shared("top", "bottom")) > 2) faults.push(`${name} on ${other}`);
    }
  }
  return faults;
}"""


def scan(page):
    """The address in the one QR code that a picture of the screen has."""
    [found] = zxingcpp.read_barcodes(Image.open(io.BytesIO(page.screenshot())))
    return found.text


def check(tv, scene):
    """It shows that scene, and reads from the sofa."""
    expect(tv.locator(f'[data-scene="{scene}"]')).to_be_visible()
    for size in (ULTRA_HD, HD):
        tv.set_viewport_size(size)
        faults = tv.evaluate(FAULTS)
        assert not faults, (scene, size, faults)


def code_on(tv):
    return re.sub(r"\s", "", tv.locator("#code").text_content())
