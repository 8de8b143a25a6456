// Builds elements. Strings only ever become text nodes, so nothing in a report can become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * Writes what is invisible, or reorders text, as a Java escape.
 * @param {string} text
 */
function visible(text) {
  return text.replace(/[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

/**
 * Replaces the children of an element.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(visible(String(child)));
  }
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes | string} attributes A string is the class. Those that are `undefined` are left out.
 */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (value !== undefined && value !== "") element.setAttribute(name, visible(String(value)));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = "", ...children) {
  return fill(withAttributes(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = "", ...children) {
  return fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);
}

/**
 * @param {Attributes | string} attributes
 * @param {() => void} act
 * @param {(Child | Child[])[]} children
 */
export function button(attributes, act, ...children) {
  const element = h("button", attributes, ...children);
  element.addEventListener("click", act);
  return element;
}

/**
 * Acts on a key while `view` is shown and the reader is not typing.
 * @param {HTMLElement} view
 * @param {Record<string, () => void>} actions
 */
export function shortcuts(view, actions) {
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input[type=search], select");
    const act = actions[event.key];
    if (!act || typing || view.hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  });
}

/**
 * The element at a position that the report's own data gave.
 * @template T
 * @param {readonly T[]} items
 * @param {number} position
 */
export function at(items, position) {
  const item = items[position];
  if (item === undefined) throw new Error(`the report has no item ${position}`);
  return item;
}
