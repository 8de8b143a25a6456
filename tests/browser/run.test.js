// The page of a run, as a tester uses it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { shows, visit } from "./chromium.js";
import { mutant, mutility, path, rewrite, run, toKill } from "./reports.js";

/** @import { Page } from "playwright-core" */

/** @param {Page} page */
const detail = (page) => page.getByRole("region", { name: "The chosen mutant" });
/** @param {Page} page */
const listed = async (page) => parseInt(String(await page.getByRole("status").textContent()).replace(",", ""));

test("it opens on the survivor to kill first, with its diff, reasons and tests", () =>
  visit("run.html", async (page) => {
    await shows(detail(page), `--mutant ${toKill[0]?.id}`);
    assert.equal(await listed(page), run.summary.undetected);
    await shows(page.getByLabel("Summary"), `${(Math.floor(10 * Number(run.summary.score)) / 10).toFixed(1)}%`);

    const { id } = mutant("age > 18");
    await page.getByRole("searchbox").fill(id.slice(0, 8));
    assert.deepEqual(await detail(page).locator(".removed code, .added code, del, ins").allTextContents(), [
      "    return /* Volljährigkeit */ age >= 18;",
      ">=",
      "    return /* Volljährigkeit */ age > 18;",
      ">",
    ]);
    assert.deepEqual(await page.locator(".tests li").allTextContents(), ["GaugeTest#tellsAges"]);
    const reasons = await page.locator(".reasons li span:last-child").allTextContents();
    const shown = [...mutility("show", id, "app").matchAll(/×[\d.]+ {2}(.*)/g)].map(([, words]) => words);
    assert.ok(reasons.length > 0);
    assert.deepEqual(reasons, shown);
  }));

test("it filters, sorts and searches", () =>
  visit("run.html", async (page) => {
    await page.getByRole("button", { name: "not covered" }).click();
    assert.equal(await listed(page), run.summary.survived);
    await page.getByRole("button", { name: "detected" }).click();
    const shown = run.mutants.filter((it) => it.status !== "no_coverage");
    await page.getByLabel("Order").selectOption("Highest utility");
    await shows(detail(page), `--mutant ${shown[0]?.id}`);
    await page.getByLabel("Operator").selectOption("conditionals-boundary");
    assert.equal(await listed(page), shown.filter((it) => it.operator === "conditionals-boundary").length);
    await page.getByRole("searchbox").fill("TELLSAGES");
    assert.equal(await listed(page), 1);
    await page.getByRole("searchbox").fill("no such words");
    await shows(detail(page), "No mutant matches");
  }));

test("the keyboard alone goes from the list to the source and back", () =>
  visit("run.html", async (page) => {
    await page.keyboard.type("jjk");
    await shows(detail(page), `--mutant ${toKill[1]?.id}`);
    await page.keyboard.type("/width height");
    await page.keyboard.press("Enter");
    await page.keyboard.press("End");
    await shows(page.locator("[role=option][aria-selected=true]"), "Gauge.java:15");
    await page.keyboard.press("Enter");
    await page.locator(":focus[aria-label^='Line 15']").waitFor();
    assert.equal(await page.locator(".unfolded a").count(), run.mutants.filter((it) => it.line === 15).length);
    await page.keyboard.type("pp");
    await page.locator(":focus[aria-label^='Line 10']").waitFor();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.locator(":focus[role=listbox]").waitFor();
    await shows(detail(page), `--mutant ${toKill.find((it) => it.line === 10)?.id}`);
  }));

test("an address names a mutant, even one that the filters hide", () => {
  const { id } = mutant("a - b");
  return visit("run.html", (page) => shows(detail(page), `--mutant ${id}`), `#mutants/${id}`);
});

test("it follows the system's theme until the reader chooses", () =>
  visit("run.html", async (page) => {
    const isDark = () =>
      page.evaluate(() => parseInt(getComputedStyle(document.documentElement).backgroundColor.slice(4)) < 128);
    assert.equal(await isDark(), false);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.equal(await isDark(), true);
    await page.getByRole("button", { name: /light and dark/ }).press("Enter");
    assert.equal(await isDark(), false);
  }));

test("source, paths, test names and messages stay text", () => {
  const markup = "</script><img src=x onerror=alert(1)><!--<script>";
  const { id, file } = mutant("size >= 7");
  const name = rewrite("odd.html", (stored) => {
    for (const it of stored.tests) it.name = `T#${markup}`;
    stored.skipped = [{ file: markup, reason: markup }];
    stored.origin.name = markup;
    stored.entries.find((/** @type {{id: string}} */ it) => it.id === id).outcome.detail = `${markup}\x1b[2J`;
  });
  /** @param {Page} page */
  const check = async (page) => {
    assert.equal(await page.title(), `mutility ${markup}`);
    await shows(page.locator("details"), `${markup}: ${markup}`);
    await shows(page.locator(".message"), `${markup}\\u001b[2J`);
    await shows(page.locator(".tests"), "T#</script><img");
    assert.deepEqual(await detail(page).locator("del, ins").allTextContents(), [">", ">="]);
    await page.getByRole("link", { name: file }).click();
    await shows(page.locator(".heading h2"), file);
    await shows(page.locator(".listing"), "/* </script><script>alert(1)</script><!-- ]]> \\u001b[2J \\u202e */");
    assert.equal(await page.locator("img, script").count(), 0);
  };
  return visit(name, check, `#mutants/${id}`);
});

test("an accepted survivor is set apart, and the next one comes first", () => {
  writeFileSync(path("accepted.txt"), `version 1\n${toKill[0]?.id}\n`);
  const name = rewrite("accepted.html", () => {}, "--accepted", "accepted.txt");
  return visit(name, async (page) => {
    await shows(detail(page), `--mutant ${toKill[1]?.id}`);
    await shows(detail(page), "Number 1 to kill");
    await shows(page.getByLabel("Summary"), "1accepted");
  });
});

test("a run without mutants says so in every view", () =>
  visit(
    rewrite("empty.html", (stored) => (stored.entries = [])),
    async (page) => {
      await shows(detail(page), "No mutants");
      await page.getByRole("link", { name: "Source" }).click();
      await page.getByText("No file matches").waitFor();
      await page.getByRole("link", { name: "Budget" }).click();
      assert.doesNotMatch(await page.locator(".cards").innerHTML(), /NaN/);
    },
  ));

test("of 50,000 mutants, only those in sight are drawn", () => {
  const copies = Math.ceil(50_000 / run.mutants.length);
  const name = rewrite("large.html", (stored) => {
    /** @type {{sources: [string, string][], entries: {file: number}[]}} */
    const { sources, entries } = stored;
    const numbers = Array.from({ length: copies }, (_, copy) => copy);
    stored.sources = numbers.flatMap((copy) => sources.map(([file, text]) => [`copy${copy}/${file}`, text]));
    stored.entries = entries.flatMap((entry, row) =>
      numbers.map((copy) => {
        const id = (row * copies + copy).toString(16).padStart(16, "0");
        return { ...entry, id, file: entry.file + copy * sources.length, why: undefined };
      }),
    );
  });
  return visit(name, async (page) => {
    await page.getByRole("button", { name: "detected" }).click();
    assert.equal(await listed(page), copies * run.mutants.length);
    await page.getByRole("listbox").press("End");
    const last = page.locator("[role=option][aria-selected=true]");
    assert.equal(await last.getAttribute("aria-posinset"), String(copies * run.mutants.length));
    await page.getByRole("searchbox").fill("copy77/");
    assert.equal(await listed(page), run.mutants.length);
    await page.getByRole("searchbox").fill("");
    await page.getByRole("link", { name: "Source" }).click();
    await page.locator(".listing").waitFor();
    assert.ok((await page.locator("*").count()) < 2000);
  });
});
