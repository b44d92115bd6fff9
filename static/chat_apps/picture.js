// The top of the standings, as a picture for a chat.

import { element } from "../web/dom.js";

const [WIDTH, TOP, ROW, MARGIN, FACE] = [1080, 250, 150, 50, 110];
const MEDALS = ["#ffc933", "#d5dde3", "#efb58c"];

/** @typedef {{ place: number, name: string, figure: string, avatar: string, avatar_color: string }} Step */

/** @param {{ title: string, season: string, steps: Step[], faces: string }} standings */
export async function drawStandings({ title, season, steps, faces }) {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: WIDTH,
    height: TOP + ROW * steps.length + 30,
  });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const sprite = await (await fetch(faces)).text();
  const { fontFamily } = getComputedStyle(document.body);

  /** @type {(text: string, x: number, y: number, size: number, color: string, room: number) => void} */
  const write = (text, x, y, size, color, room) => {
    Object.assign(pen, { font: `600 ${size}px ${fontFamily}`, fillStyle: color, textBaseline: "middle" });
    pen.fillText(text, x, y, room);
  };
  /** @type {(x: number, y: number, radius: number, color: string) => void} */
  const disc = (x, y, radius, color) => {
    pen.fillStyle = color;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  };

  pen.fillStyle = "#0f5563";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  write(title, MARGIN, 95, 76, "#fff", WIDTH - 2 * MARGIN);
  write(`UNO · ${season}`, MARGIN, 180, 48, "#ffe38a", WIDTH - 2 * MARGIN);
  for (const [row, { place, name, figure, avatar, avatar_color }] of steps.entries()) {
    const y = TOP + ROW * (row + 0.5);
    pen.fillStyle = "#03171c66";
    pen.fillRect(MARGIN / 2, y - ROW / 2 + 6, WIDTH - MARGIN, ROW - 12);
    disc(95, y, 40, MEDALS[place - 1] ?? "#fff");
    disc(165 + FACE / 2, y, FACE / 2, tintOf(avatar_color));
    pen.save();
    pen.clip();
    pen.drawImage(await animal(sprite, avatar), 165, y - FACE / 2, FACE, FACE);
    pen.restore();
    pen.textAlign = "center";
    write(String(place), 95, y + 3, 48, "#1f1d29", 70);
    pen.textAlign = "right";
    write(figure, WIDTH - MARGIN - 10, y, 46, "#ffe38a", 240);
    pen.textAlign = "left";
    write(name, 305, y, 58, "#fff", 460);
  }
  const picture = await new Promise((done) => canvas.toBlob(done));
  return new File([picture], "uno.png", { type: "image/png" });
}

/** @param {string} color as the stylesheet paints it */
function tintOf(color) {
  const sample = document.body.appendChild(element("i", ""));
  sample.dataset.tint = color;
  const tint = getComputedStyle(sample).getPropertyValue("--tint");
  sample.remove();
  return tint;
}

/**
 * @param {string} sprite the file of all the faces
 * @param {string} avatar
 */
async function animal(sprite, avatar) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${FACE}" height="${FACE}">${sprite}<use href="#${avatar}"/></svg>`;
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  return image;
}
