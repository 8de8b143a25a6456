// Chromium and Firefox, cut off from the network. Each is started when a check first needs it.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";
import { path } from "./reports.js";

/** @import { Browser, Locator, Page } from "playwright-core" */

/** A busy machine is slow, and no check is about time. */
const PATIENCE = 60_000;
const WIDE = { width: 1280, height: 800 };

/**
 * @param {string} variable
 * @param {string[]} names
 */
function program(variable, ...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = process.env[variable] ?? names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  if (!found) throw new Error(`Put \`${names[0]}\` on the PATH, or name the program in ${variable}.`);
  return found;
}

// Playwright turns off each browser's updates and telemetry. Firefox has more that would call home.
const LAUNCHERS = {
  Chromium: () =>
    chromium.launch({ executablePath: program("CHROMIUM", "chromium"), args: ["--disable-gpu", "--disable-quic"] }),
  Firefox: () =>
    firefox.launch({
      // This channel drives an ordinary Firefox through WebDriver BiDi, where the default needs Playwright's own build.
      // Playwright 1.66 sends a command that Firefox ESR 153 does not know, so package.json names an earlier one.
      channel: "moz-firefox",
      executablePath: program("FIREFOX", "firefox", "firefox-esr"),
      env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
      firefoxUserPrefs: {
        "app.normandy.enabled": false,
        "browser.region.network.url": "",
        "dom.push.connection.enabled": false,
        "extensions.systemAddon.update.enabled": false,
        "network.captive-portal-service.enabled": false,
        "network.dns.disabled": true,
        "network.proxy.type": 0,
        "network.trr.mode": 5,
        "services.settings.server": "data:,#remote-settings-dummy/v1",
        "toolkit.telemetry.unified": false,
      },
    }),
};

/** @type {Map<string, Promise<Browser>>} */
const started = new Map();
after(() => Promise.allSettled([...started.values()].map(async (browser) => (await browser).close())));

/** @param {keyof typeof LAUNCHERS} name */
async function newPage(name) {
  const launch = started.get(name) ?? LAUNCHERS[name]();
  started.set(name, launch);
  const browser = await launch;
  const context = browser.contexts()[0] ?? (await browser.newContext({ offline: true, viewport: WIDE }));
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE);
  return page;
}

/**
 * Has `check` look at a page, which must raise no error or dialog and ask for no other file.
 * @param {keyof typeof LAUNCHERS} browser
 * @param {string} target A report's name, and perhaps an address in it.
 * @param {(page: Page) => Promise<void>} check
 */
export async function visit(browser, target, check) {
  const [name = "", hash = ""] = target.split(/(?=#)/);
  const [page, url] = [await newPage(browser), pathToFileURL(path(name)).href];
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error.stack)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(`asked for ${request.url()}`));
  page.on("dialog", (dialog) => {
    problems.push(`opened a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  try {
    await page.goto(url + hash);
    assert.deepEqual(problems, []);
    await check(page);
  } finally {
    await page.close();
  }
  assert.deepEqual(problems, []);
}

/**
 * A test of a page in each browser.
 * @param {string} title
 * @param {string | (() => string)} target As for `visit`. A function may write the report first.
 * @param {(page: Page) => Promise<void>} check
 */
export function pageTest(title, target, check) {
  for (const browser of /** @type {const} */ (["Chromium", "Firefox"])) {
    test(`${title} (${browser})`, () => visit(browser, typeof target === "string" ? target : target(), check));
  }
}

/**
 * Repeats `check` until it passes, since a page follows a link or Back a moment later.
 * @param {() => Promise<void>} check
 */
async function eventually(check) {
  for (const end = Date.now() + PATIENCE / 4; Date.now() < end; await setTimeout(25)) {
    try {
      return await check();
    } catch {
      // The last try reports what is wrong.
    }
  }
  return check();
}

/**
 * @param {Locator} locator
 * @param {string} text
 */
export function shows(locator, text) {
  return eventually(async () => {
    const found = (await locator.textContent()) ?? "";
    assert.ok(found.includes(text), `no \`${text}\` in: ${found}`);
  });
}

/**
 * @param {Locator} locator
 * @param {string[]} texts That of each element.
 */
export function lists(locator, texts) {
  return eventually(async () => assert.deepEqual(await locator.allTextContents(), texts));
}

/**
 * Checks that a reader sees both ends of an element: nothing covers them, cuts them off or has scrolled them away.
 * @param {Locator} locator
 */
export function inSight(locator) {
  /** @param {Element} element */
  const isSeen = async (element) => {
    // What is drawn only once it is in sight may still move the element.
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const { left, right, top, bottom } = element.getClientRects()[0] ?? new DOMRect();
    return [left + 2, right - 2].every((x) => element.contains(document.elementFromPoint(x, (top + bottom) / 2)));
  };
  return eventually(async () => assert.ok(await locator.evaluate(isSeen), `${locator} is out of sight`));
}

/** @param {Page} page */
export const narrow = (page) => page.setViewportSize({ width: 380, height: 640 });
/** @param {Page} page */
export const back = (page) => page.evaluate(() => history.back());
/** @type {(page: Page, hash: string) => Promise<void>} */
export const follow = (page, hash) => page.evaluate((target) => void (location.hash = target), hash);
/** @param {Page} page */
export const detail = (page) => page.getByRole("region", { name: "The chosen mutant" });
/** @param {Page} page */
export const chosenRow = (page) => page.locator(".item[aria-selected=true]:visible");
/** @type {(page: Page, name: string | RegExp) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name }).first().click();
/** @type {(page: Page, name: string) => Promise<void>} */
export const open = (page, name) => page.getByRole("link", { name, exact: true }).click();
