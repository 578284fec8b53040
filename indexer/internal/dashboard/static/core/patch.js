// Makes the page match a newly built tree by changing only what differs, so that focus, selection
// and scrolling survive a live update. A `data-key` ties an element to its like among its siblings,
// and one marked `data-own` is left to look after itself.

import { handlers } from "./dom.js";

/**
 * @param {Element} shown
 * @param {Element} wanted
 */
export function patchChildren(shown, wanted) {
  const spare = new Map([...identify(shown)]);
  const pairs = [...identify(wanted)].map(([identity, node]) => {
    const old = spare.get(identity);
    spare.delete(identity);
    return { old, node };
  });
  for (const node of spare.values()) node.remove();

  const focused = document.activeElement;
  let next = shown.firstChild;
  for (const { old, node } of pairs) {
    if (old) patch(old, node);
    if (old === next) next = old.nextSibling;
    else shown.insertBefore(old ?? node, next);
  }
  // An element that moves loses the focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/**
 * @param {Node} shown
 * @param {Node} wanted
 */
export function patch(shown, wanted) {
  if (!(shown instanceof Element && wanted instanceof Element)) {
    if (shown.nodeValue !== wanted.nodeValue) shown.nodeValue = wanted.nodeValue;
    return;
  }
  if (shown.hasAttribute("data-own")) return;
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  for (const name of handlers) Reflect.set(shown, name, Reflect.get(wanted, name));

  const choice = wanted instanceof HTMLSelectElement ? wanted.value : "";
  patchChildren(shown, wanted);
  if (shown instanceof HTMLSelectElement && shown.value !== choice) shown.value = choice;
}

/**
 * Names each child by its tag, class and key, and by how many such came before it.
 * @param {Element} parent
 * @returns {Generator<[string, ChildNode]>}
 */
function* identify(parent) {
  const seen = new Map();
  for (const node of parent.childNodes) {
    const like =
      node instanceof Element ? [node.nodeName, node.classList[0], node.getAttribute("data-key")].join() : "";
    seen.set(like, (seen.get(like) ?? 0) + 1);
    yield [`${seen.get(like)},${like}`, node];
  }
}
