// The list of mutants, as a tester uses it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { chosenRow, detail, follow, open, pageTest, press, shows } from "../browsers.js";
import { useCopies } from "../projects.js";
import { entryOf, mutant, mutility, path, rewrite, run, toKill, toReview } from "../reports.js";

/** @param {import("playwright-core").Page} page */
async function listed(page) {
  const tally = String(await page.getByRole("status").textContent());
  return Number(tally.match(/([\d,]+) mutant/)?.[1]?.replaceAll(",", ""));
}

pageTest("it opens on the survivor to kill first, with its diff, reasons and tests", "run.html", async (page) => {
  await shows(detail(page), `--mutant ${toReview[0]?.id}`);
  assert.equal(await listed(page), run.summary.undetected);
  assert.equal(await page.getByRole("listbox").getByRole("option").count(), toReview.length);
  await shows(page.getByLabel("Summary"), `${(Math.floor(10 * Number(run.summary.score)) / 10).toFixed(1)}%`);

  const { id } = mutant("age > 18");
  await page.getByRole("searchbox").fill(id.slice(0, 8));
  assert.deepEqual(await detail(page).locator(".removed code, .added code, .diff :is(del, ins)").allTextContents(), [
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
});

pageTest("it filters, sorts and searches", "run.html", async (page) => {
  await press(page, "not covered");
  assert.equal(await listed(page), run.summary.survived);
  await press(page, "detected");
  const shown = run.mutants.filter((it) => it.status !== "no_coverage");
  await page.getByLabel("Order").selectOption("Highest utility");
  await shows(detail(page), `--mutant ${shown[0]?.id}`);
  await page.getByLabel("Operator").selectOption("conditionals-boundary");
  assert.equal(await listed(page), shown.filter((it) => it.operator === "conditionals-boundary").length);
  await page.getByRole("searchbox").fill("TELLSAGES");
  assert.equal(await listed(page), 1);
  await page.getByRole("searchbox").fill("no such words");
  await shows(detail(page), "No mutant matches");
});

pageTest("the keyboard alone goes from the list to the source and back", "run.html", async (page) => {
  await page.keyboard.type("jjk");
  await shows(detail(page), `--mutant ${toReview[1]?.id}`);
  await page.keyboard.type("/Gauge.java:15");
  await page.keyboard.press("Enter");
  await page.keyboard.press("End");
  await shows(chosenRow(page), "Gauge.java:15");
  await page.keyboard.press("Enter");
  await page.locator(":focus[aria-label^='Line 15']").waitFor();
  assert.equal(await page.locator(".listing .unfolded a").count(), run.mutants.filter((it) => it.line === 15).length);
  await page.keyboard.type("pp");
  await page.locator(":focus[aria-label^='Line 10']").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator(":focus[role=listbox]").waitFor();
  await shows(detail(page), `--mutant ${toKill.find((it) => it.line === 10)?.id}`);
});

pageTest("it follows the system's theme until the reader chooses", "run.html", async (page) => {
  const isDark = () =>
    page.evaluate(() => parseInt(getComputedStyle(document.documentElement).backgroundColor.slice(4)) < 128);
  assert.equal(await isDark(), false);
  // Firefox cannot be told that the system has turned dark.
  const isSystemDark = page.context().browser()?.browserType().name() === "chromium";
  if (isSystemDark) await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await isDark(), isSystemDark);
  await page.getByRole("button", { name: /light and dark/ }).press("Enter");
  assert.equal(await isDark(), !isSystemDark);
  await page.reload();
  assert.equal(await isDark(), !isSystemDark);
});

const MARKUP = "</script><img src=x onerror=alert(1)><!--<script>";
const odd = mutant("size >= 7");
function withMarkup() {
  return rewrite("odd.html", (stored) => {
    for (const it of stored.tests) it.name = `T#${MARKUP}`;
    stored.skipped = [{ file: MARKUP, reason: MARKUP }];
    stored.origin.name = MARKUP;
    entryOf(stored, odd).outcome.detail = `${MARKUP}\x1b[2J`;
  });
}

pageTest(
  "source, paths, test names and messages stay text",
  () => `${withMarkup()}#mutants/${odd.id}`,
  async (page) => {
    assert.equal(await page.title(), `mutility ${MARKUP}`);
    await shows(page.locator("details"), `${MARKUP}: ${MARKUP}`);
    await shows(page.locator(".message"), `${MARKUP}\\u001b[2J`);
    await shows(page.locator(".tests"), "T#</script><img");
    assert.deepEqual(await detail(page).locator(".diff :is(del, ins)").allTextContents(), [">", ">="]);
    await page.getByRole("link", { name: odd.file }).click();
    await shows(page.locator(".heading h2"), odd.file);
    await shows(page.locator(".listing"), "/* </script><script>alert(1)</script><!-- ]]> \\u001b[2J \\u202e */");
    await open(page, "Map");
    await shows(page.locator(".map"), "<img src=x onerror=alert(1)>");
    await follow(page, `#mutants/${encodeURIComponent(MARKUP)}`);
    await shows(page.getByRole("alert"), MARKUP);
    assert.equal(await page.locator("img, script").count(), 0);
  },
);

function withAccepted() {
  writeFileSync(path("accepted.txt"), `version 1\n${toKill[0]?.id}\n`);
  return rewrite("accepted.html", (stored) => delete stored.advice, "--accepted", "accepted.txt");
}

pageTest("an accepted survivor is set apart, and the next one comes first", withAccepted, async (page) => {
  await shows(detail(page), `--mutant ${toKill[1]?.id}`);
  await shows(detail(page), "Gap 1 in the order");
  await shows(page.getByLabel("Summary"), "1accepted");
});

pageTest(
  "a run without mutants says so in every view",
  () => rewrite("empty.html", (stored) => (stored.entries = [])),
  async (page) => {
    await shows(detail(page), "No mutants");
    await open(page, "Source");
    await page.getByText("Only files with mutants are listed").waitFor();
    await open(page, "Map");
    await page.getByText("There are no mutants").waitFor();
    await open(page, "Budget");
    assert.doesNotMatch(await page.locator(".cards").innerHTML(), /NaN/);
  },
);

const perFile = run.mutants.filter((it) => it.file === mutant("a - b").file).length;
const files = Math.ceil(50_000 / perFile);
function large() {
  const copies = Array.from({ length: files }, (_, copy) => ({
    path: `p${copy % 40}/copy${copy}/Gauge.java`,
    risk: 1 + (copy % 7),
  }));
  return rewrite("large.html", (stored) => useCopies(stored, copies));
}

pageTest("of 50,000 mutants, only those in sight are drawn", large, async (page) => {
  await press(page, "detected");
  assert.equal(await listed(page), files * perFile);
  await page.getByRole("listbox").press("End");
  assert.equal(await chosenRow(page).getAttribute("aria-posinset"), await chosenRow(page).getAttribute("aria-setsize"));
  await page.getByRole("searchbox").fill("copy77/");
  assert.equal(await listed(page), perFile);
  await page.getByRole("listbox").press("Enter");
  await page.locator(".listing").waitFor();
  await shows(page.locator(".heading h2"), "copy77/Gauge.java");
  await follow(page, "#map");
  await page.locator(".tile").first().waitFor();
  assert.ok((await page.locator("*").count()) < 6000);
});
