// The export formats, against their makers' schemas, Stryker's viewer and a Markdown renderer.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import Ajv from "ajv";
import Ajv4 from "ajv-draft-04";
import addFormats from "ajv-formats";
import { marked } from "marked";
import { shows, visit } from "./browsers.js";
import { mutant, path, read, rewrite, run, toReview } from "./reports.js";

/** @param {string} file */
const installed = (file) => readFileSync(new URL(`node_modules/${file}`, import.meta.url), "utf8");

/**
 * @param {Ajv} ajv
 * @param {string} schema
 * @param {string} name
 */
function validated(ajv, schema, name) {
  const [validate, document] = [addFormats(ajv).compile(JSON.parse(installed(schema))), JSON.parse(read(name))];
  assert.equal(validate({}), false, "the schema takes anything");
  validate(document);
  assert.deepEqual(validate.errors, null);
  return document;
}

/**
 * @param {string} source
 * @param {{line: number, column: number}} position
 */
function offset(source, { line, column }) {
  return source.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
}

test("stryker is valid, and each location holds its mutant's original text", () => {
  for (const name of ["run.stryker", "rank.stryker"]) {
    const schema = "mutation-testing-report-schema/dist/src/mutation-testing-report-schema.json";
    const { files } = validated(new Ajv({ strict: false }), schema, name);
    for (const { id, file, original } of run.mutants) {
      const { source, mutants } = files[file];
      const { start, end } = mutants.find((/** @type {{id: string}} */ it) => it.id === id).location;
      assert.equal(source.slice(offset(source, start), offset(source, end)), original.replaceAll("\r", ""));
    }
  }
});

test("Stryker's viewer shows the same score, and the survivors of a file", () => {
  writeFileSync(path("viewer.html"), '<!doctype html><meta charset="utf-8"><mutation-test-report-app>');
  return visit("Chromium", "viewer.html", async (page) => {
    await page.addScriptTag({ content: installed("mutation-testing-elements/dist/mutation-test-elements.js") });
    const app = page.locator("mutation-test-report-app");
    await app.evaluate((element, report) => void Object.assign(element, { report }), JSON.parse(read("run.stryker")));
    await shows(page.getByRole("row", { name: /All files/ }), Number(run.summary.score).toFixed(2));
    await page.getByRole("link", { name: /Gauge\.java/ }).click();
    await page.locator(`svg[data-mutant-id="${mutant("age > 18").id}"]`).click();
    await shows(page.locator("tr.diff-new"), "age > 18;");
  });
});

test("sarif is valid, and points from the repository's root at what changes", () => {
  const schema = "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
  // One of the schema's patterns is not valid under Unicode's stricter rules.
  const [{ results }] = validated(new Ajv4({ strict: false, unicodeRegExp: false }), schema, "run.sarif").runs;
  const places = results.map((/** @type {any} */ result) => result.locations[0].physicalLocation);
  assert.deepEqual(
    places.map((/** @type {any} */ place) => decodeURIComponent(place.artifactLocation.uri)),
    toReview.map(({ file }) => `app/${file}`),
  );
  const comparison = toReview.find((it) => it.id === mutant("size >= 7").gap);
  assert.ok(comparison);
  const { startLine, startColumn, endColumn } = places[toReview.indexOf(comparison)].region;
  const line = JSON.parse(read("run.stryker")).files[comparison.file].source.split("\n")[startLine - 1];
  assert.equal(line.slice(startColumn - 1, endColumn - 1), ">");
});

test("markdown renders the user's text as code, and as nothing else", () => {
  const name = rewrite("odd.markdown", (stored) => {
    for (const it of stored.tests) it.name = "T#`` <img src=x> @all\n/merge\n# *b* `";
    stored.skipped = [{ file: "`<b>\n```\n.java", reason: "" }];
  });
  const html = marked.parse(read(name), { async: false });
  const links = /<a href="([^"]*)">|<\/a>/g;
  assert.deepEqual(
    [...html.matchAll(links)].flatMap(([, target]) => (target ? [decodeURIComponent(target)] : [])),
    toReview.map(({ file, line }) => `app/${file}#L${line}`),
  );
  const outside = html.replace(/<code[^>]*>[^<]*<\/code>/g, "").replace(links, "");
  const tags = new Set([...outside.matchAll(/<(\w+)/g)].map(([, tag]) => tag));
  assert.deepEqual([...tags].sort(), ["h3", "p", "pre", "strong", "table", "tbody", "td", "th", "thead", "tr"]);
  assert.doesNotMatch(outside, /@all|merge|onerror|`/);
  assert.equal(html.match(/class="language-diff"/g)?.length, toReview.length);
  assert.ok(html.includes("&lt;img src=x onerror=alert(1)&gt;``` @all {0} \\u001b[2J"));
});
