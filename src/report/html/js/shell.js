// What every page has: its data, a header with tabs and a theme switch, and a place for warnings about the address.

import { address, followAddress, shownAddress } from "./address.js";
import { at, button, fill, h } from "./dom.js";

/** @import { Address, Gesture } from "./address.js" */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(wanted: Address, gesture: Gesture) => void} show Shows what the address names after the tab's key.
 *
 * @typedef {object} Tab
 * @property {string} key The first part of its addresses.
 * @property {string} label
 * @property {() => View} create Called when the tab is first shown.
 */

const warnings = h("div", { class: "warnings", role: "alert" });

/** @returns {unknown} */
export function pageData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "null");
}

/**
 * Says that a part of the address cannot be shown, until the address changes.
 * @param {string} sentence
 */
export function warn(sentence) {
  warnings.append(h("p", "", sentence));
}

function themeSwitch() {
  const root = document.documentElement;
  /** @param {string} [chosen] Kept for a reload. It is not in the address, which others may be sent. */
  const apply = (chosen) => {
    if (chosen) root.dataset.theme = chosen;
    try {
      if (chosen) sessionStorage.setItem("theme", chosen);
      else root.dataset.theme = sessionStorage.getItem("theme") ?? "";
    } catch {
      // A page in a sandboxed frame has no storage.
    }
  };
  const isDark = () =>
    (root.dataset.theme || (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark";
  const label = "Switch between light and dark";
  apply();
  return button(
    { class: "theme", "aria-label": label, title: label },
    () => apply(isDark() ? "light" : "dark"),
    h("span"),
  );
}

/**
 * Builds the page, and shows the tab that the address names.
 * @param {string} subject
 * @param {HTMLElement} summary
 * @param {Tab[]} tabs
 */
export function startPage(subject, summary, tabs) {
  const links = tabs.map((tab) => h("a", { href: address([tab.key]) }, tab.label));
  const title = h("h1", "", h("span", "brand", "mutility"), " ", h("span", "subject", subject));
  const navigation = tabs.length > 1 && h("nav", { "aria-label": "Views" }, links);
  const main = h("main");
  document.title = title.textContent ?? "";
  fill(document.body, h("header", "", title, navigation, themeSwitch()), summary, warnings, main);

  /** @type {Map<Tab, View>} */
  const views = new Map();
  followAddress(({ path: [key, ...path], query }, gesture) => {
    fill(warnings);
    const named = tabs.find((other) => other.key === key);
    if (key && !named) warn(`This page has no view named “${key}”.`);
    const tab = named ?? at(tabs, 0);
    const view = views.get(tab) ?? tab.create();
    if (!views.has(tab)) main.append(view.element);
    views.set(tab, view);
    views.forEach((other) => (other.element.hidden = other !== view));
    links.forEach((link, position) => (link.ariaCurrent = tabs[position] === tab ? "page" : null));
    view.show({ path: named ? path : [], query }, gesture);
    // A tab leads back to where the reader left it.
    if (named) at(links, tabs.indexOf(tab)).href = shownAddress();
  });
}
