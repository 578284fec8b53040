// What the browser keeps for good: the player's keys, and each match's folder.
// It is in IndexedDB, whose transactions hold across tabs.

/**
 * @typedef {{room: string, ticket: string, key: number}} Claim which of the keys a link was opened with
 * @typedef {{folder: string, name: string, data: Uint8Array, saved: number}} Kept a file of a match's folder
 */

const version = 1;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Vault {
  #database;

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.#database = database;
  }

  static async open() {
    const request = indexedDB.open("tickproof-play", version);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("keys");
      request.result.createObjectStore("claims", { keyPath: ["room", "ticket"] });
      request.result.createObjectStore("files", { keyPath: ["folder", "name"] });
    };
    return new Vault(await result(request));
  }

  /**
   * Returns the private key for a link. That is the browser's first, unless another link to the same room has it.
   * @param {string} room
   * @param {string} ticket
   * @param {() => string} newKey
   * @returns {Promise<string>}
   */
  keyFor(room, ticket, newKey) {
    return this.#write(["claims", "keys"], async (claims, keys) => {
      /** @type {Claim[]} */
      const taken = await result(claims.getAll(within(room)));
      let free = 0;
      while (taken.some((claim) => claim.key === free)) free++;
      const claim = taken.find((claim) => claim.ticket === ticket) ?? { room, ticket, key: free };
      const key = (await result(keys.get(claim.key))) ?? newKey();
      claims.put(claim);
      keys.put(key, claim.key);
      return key;
    });
  }

  /**
   * Frees the key of a link that holds no seat.
   * @param {string} room
   * @param {string} ticket
   */
  release(room, ticket) {
    return this.#write(["claims"], async (claims) => void claims.delete([room, ticket]));
  }

  /**
   * Resolves once the file is on disk.
   * @param {string} folder
   * @param {string} name
   * @param {Uint8Array} data
   */
  keep(folder, name, data) {
    return this.#write(["files"], async (files) => void files.put({ folder, name, data, saved: Date.now() }));
  }

  /**
   * @param {string} folder
   * @returns {Promise<Kept[]>}
   */
  files(folder) {
    return result(this.#files().getAll(within(folder)));
  }

  /** Lists the folders that hold a signed round, from the newest. */
  async folders() {
    const names = /** @type {[folder: string, name: string][]} */ (await result(this.#files().getAllKeys()));
    const signatures = names.filter(([, name]) => name.includes(".signature-"));
    /** @type {Kept[]} */
    const samples = await Promise.all([...new Map(signatures)].map((key) => result(this.#files().get(key))));
    return samples.map(({ folder, saved }) => ({ folder, saved })).sort((a, b) => b.saved - a.saved);
  }

  #files() {
    return this.#database.transaction("files").objectStore("files");
  }

  /**
   * @template T
   * @param {string[]} names
   * @param {(...stores: IDBObjectStore[]) => Promise<T>} work
   */
  async #write(names, work) {
    const transaction = this.#database.transaction(names, "readwrite", { durability: "strict" });
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const [value] = await Promise.all([work(...names.map((name) => transaction.objectStore(name))), committed]);
    return value;
  }
}

/**
 * The keys of two parts whose first is given. An array sorts after any string.
 * @param {string} first
 */
const within = (first) => IDBKeyRange.bound([first], [first, []]);
