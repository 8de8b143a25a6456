// Deciding what to do about a gap: its mutants, its cause, its tests, and what a diff has to do with it.

import assert from "node:assert/strict";
import { chosenRow, detail, follow, lists, pageTest, press, shows } from "../browsers.js";
import { entryOf, mutant, rewrite, run, toKill } from "../reports.js";

const boundary = mutant("age > 18");
const TEST = ["@Test public void isAdultAt18() {", '    assertTrue("<img>", Gauge.isAdult(18));', "}"];

function advised() {
  return rewrite("advised.html", (stored) => {
    const others = ["a", "b", "c", "d", "e", "f", "g"].map((name) => `app.AllTest#${name}`);
    const names = [...others, "app.GaugeTest#other", "web.GaugeTest#other", "demo.GaugeTest#isAdult", "z.ZTest#last"];
    entryOf(stored, boundary).outcome.covered_by = names.map((name) => stored.tests.push({ name, failing: false }) - 1);
    const test = { name: "z.ZTest#last", file: "test/z/ZTest.java", line: 7 };
    stored.advice = {
      causes: { [boundary.id]: { cause: "never_differs", evidence: "`<b>age</b>` is never 18", test } },
      tests: [{ name: "demo.GaugeTest#isAdultAt18", file: "test/GaugeTest.java", lines: TEST, kills: [boundary.id] }],
    };
  });
}

pageTest(
  "a survivor has its cause, its suggested test, and all its tests with the nearest first",
  () => `${advised()}#mutants/${boundary.id}`,
  async (page) => {
    await shows(page.locator(".cause"), "never differs: <b>age</b> is never 18.");
    await shows(detail(page), "You could extend ZTest#last at test/z/ZTest.java:7.");
    await lists(page.locator(".suggestion pre"), [TEST.join("\n")]);
    await shows(detail(page), "check that its expected value is right");
    assert.equal(await page.locator("img, .cause code b").count(), 0);
    assert.equal(await page.getByText("mutility suggest").count(), 0);

    const nearest = ["ZTest#last", "GaugeTest#isAdult", "app.GaugeTest#other", "web.GaugeTest#other", "AllTest#a"];
    await lists(page.locator(".tests li"), nearest);
    await press(page, "Show all 11 tests");
    await lists(
      page.locator(".tests li"),
      [...nearest, ..."bcdefg"].map((it) => (it[1] ? it : `AllTest#${it}`)),
    );
  },
);

const uncovered = toKill.filter((it) => it.status === "no_coverage");
const [first, second] = uncovered;
pageTest("a gap is one row, with its other mutants inside it", `run.html#mutants/${first?.id}`, async (page) => {
  assert.deepEqual(new Set(uncovered.map((it) => it.gap)), new Set([first?.id]));
  await lists(page.locator(".item .state.uncovered"), [`not covered +${uncovered.length - 1}`]);
  await shows(detail(page), `mutility suggest app --mutant ${first?.id}`);
  await press(page, `Show all ${uncovered.length - 1} mutants`);
  assert.equal(await detail(page).locator(".unfolded a").count(), uncovered.length - 1);
  await detail(page).locator(".unfolded a").first().click();
  await shows(detail(page), `mutility run app --mutant ${second?.id}`);
  await shows(detail(page), `mutility accept app --gap ${first?.id}`);
  await shows(chosenRow(page), "not covered");
});

const [lost, added, gained] = [boundary, mutant("size >= 7"), mutant("a - b")];
/**
 * @param {string} name
 * @param {Record<string, string>} changes What the diff did to some mutants. The others are as before.
 */
function compared(name, changes) {
  return rewrite(name, (stored) => {
    stored.extent.diff = "lines_and_tests";
    stored.comparison = { problem: null, held: 0, waivers: [] };
    for (const { id, outcome } of stored.entries) outcome.since = changes[id] ?? "as_before";
  });
}

const worse = () => compared("worse.html", { [lost.id]: "lost", [added.id]: "new", [gained.id]: "gained" });
pageTest("of a diff's survivors, only the new and the lost are listed at first", worse, async (page) => {
  await shows(page.getByLabel("Summary"), "1new and undetected1kill lost1kill gained");
  await shows(page.getByRole("status"), "2 gaps, 2 mutants");
  await page.getByLabel("Since the base").selectOption("lost");
  await lists(page.locator(".item .state"), ["lost, survived"]);
  await shows(detail(page), "A test detected this mutant before the change");
  await follow(page, "#mutants?status=before");
  await shows(page.getByRole("status"), `${Number(run.summary.undetected) - 2} mutants`);
  assert.equal(await page.getByText("Add a test").count(), 0);
  await follow(page, "#mutants?status=detected&since=gained");
  await shows(detail(page), `--mutant ${gained.id}`);
});

pageTest(
  "a diff that leaves only old survivors lists none",
  () => compared("same.html", {}),
  async (page) => {
    await shows(detail(page), "This change opens no gap");
    await press(page, "not from this change");
    await shows(page.getByRole("status"), `${run.summary.undetected} mutants`);
  },
);
