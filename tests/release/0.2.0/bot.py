"""pip install websockets; UNO_TOKEN=... python bot.py http://127.0.0.1:8000/join/.../"""

import json
import os
import sys
from urllib.request import Request, urlopen

from websockets.sync.client import connect

site, invite = sys.argv[1].rstrip("/").split("/join/")
headers = {"Authorization": f"Bearer {os.environ['UNO_TOKEN']}"}


def call(path, body=None):
    with urlopen(Request(f"{site}/api/v1{path}", body and json.dumps(body).encode(), headers)) as answer:
        return json.load(answer)


def cards_left(move, view):
    if "swap" in move:
        return view["players"][move["swap"]]["cards"]
    return len(view["hand"]) - move.get("count", 1) if "card" in move else 1000 * (move["do"] == "draw")


game = call(f"/links/{invite}")["id"]
call(f"/games/{game}/join", {"invite": invite})

with connect(f"{site.replace('http', 'ws', 1)}/ws/games/{game}/", additional_headers=headers) as socket:
    for frame in map(json.loads, socket):
        if frame["type"] == "refused":
            print(frame["message"])  # usually, someone was quicker
        if frame["type"] != "view":
            continue
        view = frame["view"]
        if view["status"] in ("finished", "abandoned"):
            print("Nobody" if view["winner"] is None else view["players"][view["winner"]]["name"], "wins.")
            break
        if view["legal"]:
            move = min(view["legal"], key=lambda move: cards_left(move, view))
            socket.send(json.dumps({"type": "move", "move": {**move, "uno": True, "seen": view["version"]}}))
