// Starts the game's own Go code, which package page describes to this script.

/** @import { Journal } from "./journal.js" */
/** @import { Kept } from "./vault.js" */

/**
 * @typedef {object} Program
 * @property {() => string} newKey
 * @property {(files: Kept[]) => Uint8Array<ArrayBuffer>} zip
 * @property {(tab: Tab) => {error: string} | {key: string, beat: (draw: boolean) => void}} join
 *
 * @typedef {object} Tab what the program needs of the page
 * @property {string} link
 * @property {string} key the private one
 * @property {() => boolean} isReady
 * @property {(take: boolean) => string} pad
 * @property {(folder: string, name: string, data: Uint8Array) => Promise<void>} keep
 * @property {(name: string) => Journal} journal
 * @property {(json: string) => void} onScene
 * @property {(json: string) => void} onReport
 */

/**
 * @param {() => void} onExit is called if the program stops, which it does only on a fault
 * @returns {Promise<Program>}
 */
export async function startProgram(onExit) {
  const go = new (Reflect.get(globalThis, "Go"))();
  const { instance } = await WebAssembly.instantiateStreaming(fetch("page.wasm"), go.importObject);
  return new Promise((resolve) => {
    Reflect.set(globalThis, "tickproofStarted", resolve);
    go.run(instance).then(onExit, onExit);
  });
}
