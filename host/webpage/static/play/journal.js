// What a seat needs to resume after a reload. It grows on every tick, before that tick's input is sent,
// so it is in localStorage, which is written at once.

const prefix = "tickproof-journal-1";

/** A journal is cut into pages of about this many characters, so that a tick rewrites little. */
const pageSize = 2048;

export class Journal {
  #name;
  #last = 0;

  /** @param {string} name of a seat in a match */
  constructor(name) {
    this.#name = `${prefix} ${name}`;
  }

  read() {
    let text = "";
    for (let page = 0, more; (more = localStorage.getItem(this.#page(page))) !== null; page++) {
      text += more;
      this.#last = page;
    }
    return text;
  }

  /** @param {string} entry */
  append(entry) {
    let text;
    while ((text = localStorage.getItem(this.#page(this.#last)) ?? "").length >= pageSize) this.#last++;
    if (!text) this.#set(this.#name, String(Date.now()));
    this.#set(this.#page(this.#last), text + entry);
  }

  /** @param {number} number */
  #page(number) {
    return `${this.#name}#${number}`;
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  #set(key, value) {
    for (;;) {
      try {
        return localStorage.setItem(key, value);
      } catch (error) {
        if (!this.#dropOldest()) throw error;
      }
    }
  }

  /** Makes room at the cost of the journal that was written longest ago. Its match's files stay. */
  #dropOldest() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    const written = (/** @type {string} */ key) => Number(localStorage.getItem(key));
    const [oldest] = keys
      .filter((key) => !key.includes("#") && key !== this.#name)
      .sort((a, b) => written(a) - written(b));
    for (const key of keys) if (key.split("#")[0] === oldest) localStorage.removeItem(key);
    return oldest !== undefined;
  }
}
