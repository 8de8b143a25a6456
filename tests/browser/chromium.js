// One offline Chromium for the checks of a file.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { path } from "./reports.js";

const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
if (!executablePath) throw new Error("Put `chromium` on the PATH, or name the program in CHROMIUM.");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const context = await browser.newContext({ offline: true, viewport: { width: 1280, height: 800 } });
// A busy machine is slow, and no check is about time.
context.setDefaultTimeout(120_000);
after(() => browser.close());

/**
 * Has `check` look at a page, which must raise no error or dialog and ask for no other file.
 * @param {string} name
 * @param {(page: import("playwright-core").Page) => Promise<void>} check
 * @param {string} hash
 */
export async function visit(name, check, hash = "") {
  const [page, url] = [await context.newPage(), pathToFileURL(path(name)).href];
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error.stack)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(`asked for ${request.url()}`));
  page.on("dialog", (dialog) => {
    problems.push(`opened a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  await page.goto(url + hash);
  assert.deepEqual(problems, []);
  await check(page);
  await page.close();
  assert.deepEqual(problems, []);
}

/**
 * @param {import("playwright-core").Locator} locator
 * @param {string} text
 */
export async function shows(locator, text) {
  const found = (await locator.textContent()) ?? "";
  assert.ok(found.includes(text), `no \`${text}\` in: ${found}`);
}
