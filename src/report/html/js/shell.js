// What every page has: its data, a header with tabs and a theme switch, and an address for each thing shown.

import { at, button, fill, h } from "./dom.js";

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(address: string[]) => void} show Shows what the rest of the address names.
 *
 * @typedef {object} Tab
 * @property {string} key The first part of its addresses.
 * @property {string} label
 * @property {() => View} create Called when the tab is first shown.
 */

/** @returns {unknown} */
export function pageData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "null");
}

/** @param {(string | number)[]} parts */
export function address(...parts) {
  return `#${parts.map(encodeURIComponent).join("/")}`;
}

/**
 * Puts an address in the address bar, without a step in the history.
 * @param {(string | number)[]} parts
 */
export function remember(...parts) {
  try {
    history.replaceState(null, "", address(...parts));
  } catch {
    // Safari limits how often this may be done, which a key held down exceeds. The address then lags behind.
  }
}

function currentAddress() {
  try {
    return location.hash.slice(1).split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}

function themeSwitch() {
  const root = document.documentElement;
  const isDark = () =>
    (root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  const label = "Switch between light and dark";
  const toggle = () => (root.dataset.theme = isDark() ? "light" : "dark");
  return button({ class: "theme", "aria-label": label, title: label }, toggle, h("span"));
}

/**
 * Builds the page, and shows the tab that the address names.
 * @param {string} subject
 * @param {HTMLElement} summary
 * @param {Tab[]} tabs
 */
export function startPage(subject, summary, tabs) {
  const links = tabs.map((tab) => h("a", { href: address(tab.key) }, tab.label));
  const title = h("h1", "", h("span", "brand", "mutility"), " ", h("span", "subject", subject));
  const navigation = tabs.length > 1 && h("nav", { "aria-label": "Views" }, links);
  const main = h("main");
  document.title = title.textContent ?? "";
  fill(document.body, h("header", "", title, navigation, themeSwitch()), summary, main);

  /** @type {Map<Tab, View>} */
  const views = new Map();
  const route = () => {
    const [key, ...rest] = currentAddress();
    const tab = tabs.find((other) => other.key === key) ?? at(tabs, 0);
    const view = views.get(tab) ?? tab.create();
    if (!views.has(tab)) main.append(view.element);
    views.set(tab, view);
    views.forEach((other) => (other.element.hidden = other !== view));
    links.forEach((link, position) => (link.ariaCurrent = tabs[position] === tab ? "page" : null));
    view.show(rest);
  };
  addEventListener("hashchange", route);
  route();
}
