// Linux only.
const { readFileSync } = require("node:fs");

const MS_IN_A_TICK = 10;

const proc = (pid, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** User and system time of those processes and of their children, living or reaped. */
function cpuMs(pids) {
  for (let tries = 1; ; tries++) {
    try {
      return sum(pids.map(cpuMsOf));
    } catch (error) {
      if (tries === 10) throw error; // otherwise a child ended while it was read, and its parent now has its time
    }
  }
}

function cpuMsOf(pid) {
  const ticks = proc(pid, "stat").split(") ")[1].split(" ").slice(11, 15).map(Number);
  const children = proc(pid, `task/${pid}/children`).split(" ").filter(Boolean);
  return sum(ticks) * MS_IN_A_TICK + sum(children.map(cpuMsOf));
}

const rssKb = (pids) => sum(pids.map((pid) => Number(proc(pid, "status").match(/VmRSS:\s+(\d+)/)[1])));

function percentiles(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return { p50: sorted[Math.floor(sorted.length * 0.5)], p99: sorted[Math.floor(sorted.length * 0.99)] };
}

module.exports = { cpuMs, percentiles, rssKb };
