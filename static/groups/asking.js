// Someone who has asked to be let back in has no socket, so their page looks again now and then.
import { redraw } from "../web/redraw.js";
import "../web/share.js";

const LOOK_AGAIN_MS = 4000;

function look() {
  if (!document.hidden && document.getElementById("code")) redraw("asking");
}

setInterval(look, LOOK_AGAIN_MS);
document.addEventListener("visibilitychange", look);
