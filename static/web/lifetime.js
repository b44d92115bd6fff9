// Holds what a mounted page has started, so that unmounting ends it all at once.

export class Lifetime {
  #controller = new AbortController();
  /** @type {Set<number>} */
  #timers = new Set();

  get signal() {
    return this.#controller.signal;
  }

  end() {
    this.#controller.abort();
    for (const timer of this.#timers) clearTimeout(timer); // which clears an interval too
  }

  /** @param {() => void} cleanUp */
  onEnd(cleanUp) {
    this.signal.addEventListener("abort", cleanUp);
  }

  /**
   * @template {string} Type
   * @param {EventTarget | null} target null for a part that this page does not have
   * @param {Type} type
   * @param {(event: Type extends keyof WindowEventMap ? WindowEventMap[Type] : Event) => unknown} listener
   */
  on(target, type, listener) {
    target?.addEventListener(type, /** @type {EventListener} */ (listener), { signal: this.signal });
  }

  /**
   * @param {() => unknown} act
   * @param {number} ms
   * @returns {number} for `clearTimeout`
   */
  setTimeout(act, ms) {
    return this.signal.aborted ? 0 : this.#keep(setTimeout(act, ms));
  }

  /**
   * @param {() => unknown} act
   * @param {number} ms
   */
  setInterval(act, ms) {
    return this.signal.aborted ? 0 : this.#keep(setInterval(act, ms));
  }

  /** @param {number} ms */
  sleep(ms) {
    return new Promise((done) => this.setTimeout(() => done(null), ms));
  }

  /**
   * The same promise, except that it never settles after the end. So what awaits it cannot touch the next page.
   * @template T
   * @param {Promise<T>} promise
   * @returns {Promise<T>}
   */
  async whileAlive(promise) {
    await Promise.allSettled([promise]);
    return this.signal.aborted ? new Promise(() => {}) : promise;
  }

  /**
   * @param {string} address
   * @returns {Promise<any>} null if it cannot be had
   */
  fetchJson(address) {
    const json = fetch(address, { signal: this.signal }).then((answer) => answer.json());
    return this.whileAlive(json.catch(() => null));
  }

  /** @param {number} timer */
  #keep(timer) {
    this.#timers.add(timer);
    return timer;
  }
}
