// Builds elements. Text only ever becomes a text node or an attribute's value.

/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {{length: number, [index: number]: Child}} Children an array, which a typedef cannot name in itself */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/** The handlers that an element may have. `patch` carries them over. */
export const handlers = [
  "onclick",
  "onchange",
  "onkeydown",
  "onpointermove",
  "onpointerdown",
  "onpointerleave",
  "onfocus",
  "onblur",
];

/**
 * Makes an HTML element from a tag with classes, such as "p.muted".
 * @param {string} tag
 * @param {Attributes | null} [attributes] false, null and undefined are left out
 * @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  return /** @type {HTMLElement} */ (make("http://www.w3.org/1999/xhtml", tag, attributes, children));
}

/**
 * Makes an SVG element, as `h` does an HTML one.
 * @param {string} tag
 * @param {Attributes | null} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return make("http://www.w3.org/2000/svg", tag, attributes, children);
}

/**
 * @param {string} namespace
 * @param {string} tag
 * @param {Attributes | null | undefined} attributes
 * @param {unknown[]} children
 */
function make(namespace, tag, attributes, children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElementNS(namespace, name);
  if (classes.length) node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (handlers.includes(key)) Reflect.set(node, key, value);
    else if (isPresent(value)) node.setAttribute(key, value === true ? "" : String(value));
  }
  for (const child of children.flat(Infinity)) {
    if (isPresent(child)) node.append(child instanceof Node ? child : String(child));
  }
  return node;
}

/** @param {unknown} value */
const isPresent = (value) => value !== false && value !== null && value !== undefined;

/**
 * Returns an element of index.html.
 * @param {string} id
 */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
