// Every sound is made here, from tones and noise, and so is every vibration.
// Browsers allow sound only after a gesture, so the waiting room loads this too and listens for one.

import { local } from "../../web/storage.js";

/**
 * A tone of that pitch, or with `wave: "noise"` a hiss around it. Times are in seconds.
 * @typedef {{ hz: number, to?: number, at?: number, lasts: number, loud?: number, wave?: OscillatorType | "noise" }} Voice
 */

/** @type {(pitches: number[], step: number, more?: Partial<Voice>) => Voice[]} */
const tune = (pitches, step, more) => pitches.map((hz, place) => ({ hz, at: place * step, lasts: 2 * step, ...more }));
/** @type {(times: number, step: number) => Voice[]} */
const flicks = (times, step) => tune(Array(times).fill(2600), step, { wave: "noise", lasts: 0.05, loud: 0.35 });

/** @satisfies {Record<string, Voice[]>} */
const SOUNDS = {
  deal: [...flicks(9, 0.07), ...tune([392, 494, 587, 784], 0.12)],
  turn: tune([660, 880], 0.09),
  card: [...flicks(1, 0), { hz: 190, to: 110, lasts: 0.07 }],
  draw: [{ wave: "noise", hz: 1100, to: 3200, lasts: 0.14, loud: 0.25 }],
  debt: tune([196, 247], 0.11, { wave: "square", loud: 0.08 }),
  swap: [
    { hz: 300, to: 900, lasts: 0.4 },
    { hz: 900, to: 300, lasts: 0.4 },
  ],
  cut: [
    { wave: "noise", hz: 7000, to: 1500, lasts: 0.16, loud: 0.6 },
    { wave: "sawtooth", hz: 1800, to: 700, lasts: 0.12, loud: 0.06 },
  ],
  slap: tune([988, 988, 1319], 0.09),
  hand: [
    { wave: "noise", hz: 1300, lasts: 0.07, loud: 0.8 },
    { wave: "sine", hz: 150, to: 60, lasts: 0.12, loud: 0.5 },
  ],
  hush: [{ wave: "noise", hz: 4200, to: 3400, lasts: 0.9, loud: 0.35 }],
  call: tune([784, 1175], 0.13, { wave: "square", loud: 0.08 }),
  caught: tune([311, 294, 233], 0.14, { wave: "sawtooth", loud: 0.09 }),
  // A samba's two bells, and a rising chord.
  win: [
    ...tune([880, 880, 659, 659, 880, 659], 0.11, { wave: "square", loud: 0.05 }),
    ...tune([523, 659, 784, 1047], 0.17),
  ],
  over: tune([523, 440, 392], 0.16),
  sit: tune([523, 784], 0.14, { wave: "sine" }),
  pop: [{ wave: "sine", hz: 420, to: 900, lasts: 0.09 }],
};
const RESUME_TIMEOUT_MS = 500;
const SEMITONE = 2 ** (1 / 12);

/** @type {AudioContext | null} */
let audio = null;
/** @type {AudioBuffer | undefined} */
let noise;
let muted = local.get("muted", false);
let isLeftToTheTv = false;

function wake() {
  audio ??= new AudioContext();
  return audio.resume();
}

for (const gesture of ["click", "keydown"]) addEventListener(gesture, wake, true);
// Chrome also counts the tap that led here from another of our pages.
if (document.referrer.startsWith(`${location.origin}/`)) wake();

export function isMuted() {
  return muted;
}

/** @param {boolean} isLeft The phone still vibrates. */
export function leaveSoundToTheTv(isLeft) {
  isLeftToTheTv = isLeft;
}

/** For a page that nobody may ever touch. Some TVs allow sound all the same. */
export function tryToSound() {
  if (!audio) wake();
  return audio?.state === "running";
}

export function toggleMute() {
  muted = !muted;
  local.set("muted", muted);
}

/**
 * @param {keyof typeof SOUNDS} sound
 * @param {{ afterMs?: number, semitonesUp?: number }} [how]
 */
export async function play(sound, { afterMs = 0, semitonesUp = 0 } = {}) {
  if (!audio || muted || isLeftToTheTv) return;
  if (audio.state !== "running")
    await Promise.race([wake(), new Promise((done) => setTimeout(done, RESUME_TIMEOUT_MS))]);
  if (audio.state !== "running") return;
  for (const voice of SOUNDS[sound]) start(audio, voice, audio.currentTime + afterMs / 1000, SEMITONE ** semitonesUp);
}

/** @param {number[]} pattern of buzzes and pauses, in ms */
export function vibrate(pattern) {
  // Before the first tap a browser refuses, and complains.
  if (!muted && navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(pattern);
}

/**
 * @param {AudioContext} audio
 * @param {Voice} voice
 * @param {number} from
 * @param {number} pitch a factor
 */
function start(audio, { hz, to = hz, at = 0, lasts, loud = 0.2, wave = "triangle" }, from, pitch) {
  const [begins, ends] = [from + at, from + at + lasts];
  const shaped =
    wave === "noise" ? new BiquadFilterNode(audio, { type: "bandpass" }) : new OscillatorNode(audio, { type: wave });
  const source = shaped instanceof OscillatorNode ? shaped : new AudioBufferSourceNode(audio, { buffer: hiss(audio) });
  const volume = new GainNode(audio);
  shaped.frequency.setValueAtTime(hz * pitch, begins).exponentialRampToValueAtTime(to * pitch, ends);
  volume.gain.setValueAtTime(loud, begins).exponentialRampToValueAtTime(loud / 100, ends);
  if (source !== shaped) source.connect(shaped);
  shaped.connect(volume).connect(audio.destination);
  source.start(begins);
  source.stop(ends);
}

/** @param {AudioContext} audio */
function hiss(audio) {
  if (!noise) {
    noise = new AudioBuffer({ length: audio.sampleRate, sampleRate: audio.sampleRate });
    noise.copyToChannel(
      Float32Array.from({ length: noise.length }, () => 2 * Math.random() - 1),
      0,
    );
  }
  return noise;
}
