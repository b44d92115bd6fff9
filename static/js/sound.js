// Short tunes. Browsers allow sound only after a gesture, so the waiting room loads this too and listens for one.

const TUNES = { deal: [392, 494, 587, 784], turn: [660, 880], slap: [988, 988, 1319] };
const NOTE_SECONDS = 0.09;
const RESUME_TIMEOUT_MS = 500;

/** @type {AudioContext | null} */
let audio = null;
let quietFrom = 0;

function wake() {
  audio ??= new AudioContext();
  return audio.resume();
}

for (const gesture of ["click", "keydown"]) addEventListener(gesture, wake, true);
// Chrome also counts the tap that led here from another of our pages.
if (document.referrer.startsWith(`${location.origin}/`)) wake();

/**
 * After the tune that is playing, if one is.
 * @param {keyof typeof TUNES} tune
 */
export async function play(tune) {
  if (!audio) return;
  if (audio.state !== "running")
    await Promise.race([wake(), new Promise((done) => setTimeout(done, RESUME_TIMEOUT_MS))]);
  if (audio.state !== "running") return;
  let start = Math.max(audio.currentTime, quietFrom);
  for (const frequency of TUNES[tune]) {
    const note = new OscillatorNode(audio, { frequency, type: "triangle" });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * NOTE_SECONDS);
    start += NOTE_SECONDS;
  }
  quietFrom = start + NOTE_SECONDS;
}
