// Working through the files: the tree, a package's table, and one file's survivors.

import assert from "node:assert/strict";
import { chosenRow, lists, open, pageTest, press, shows } from "../browsers.js";
import { LONG_NAME, shop } from "../projects.js";
import { mutant, run } from "../reports.js";

const gauge = run.mutants.filter((it) => it.file === mutant("a - b").file);
/** @param {string} status */
const count = (status) => gauge.filter((it) => it.status === status).length;
const [killed, survived] = [count("killed"), count("survived")];
/** @type {(detected: number, all: number) => string} */
const score = (detected, all) => `${(Math.floor((1000 * detected) / all) / 10).toFixed(1)}%`;
const [READER, WRITER] = [`${LONG_NAME}Reader.java`, `${LONG_NAME}Writer.java`];

pageTest(
  "the tree has a score, a risk and the survivors of each package and file, and is ordered by them",
  () => `${shop()}#source`,
  async (page) => {
    const names = page.getByRole("treeitem").locator(".name");
    /** @param {string} name */
    const row = (name) => page.getByRole("treeitem").filter({ has: page.getByText(name, { exact: true }) });
    await lists(names, ["src/shop", "cart", "Long.java", "Util.java", "pay", READER, WRITER, "Util.java"]);
    await lists(row("cart").locator(".cell"), [score(killed, gauge.length), "4.5×", `${2 * survived}`]);
    await lists(row("Util.java").last().locator(".cell"), ["100.0%", "4.0×", "0"]);
    const totals = [killed, killed, gauge.length, 0, killed].reduce((sum, it) => sum + it);
    await shows(page.locator("tfoot"), score(totals, 5 * gauge.length - killed - count("no_coverage")));

    await row("cart").locator(".twisty").click();
    await lists(names, ["src/shop", "cart", "pay", READER, WRITER, "Util.java"]);
    await lists(page.locator("tbody th"), ["Long.java", "Util.java"]);
    await page.getByRole("tree").press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    await shows(chosenRow(page), "Long.java");

    await page.getByLabel("Layout").selectOption("Files only");
    await press(page, "Score");
    await lists(names, [READER, "Long.java", "cart/Util.java", WRITER, "pay/Util.java"]);
    await press(page, "Risk");
    await page.reload();
    await lists(names, ["cart/Util.java", "pay/Util.java", "Long.java", READER, WRITER]);
  },
);

pageTest(
  "a file can show its survivors only, and the list can be cut to that file",
  () => `${shop()}#source/${encodeURIComponent("src/shop/cart/Long.java")}`,
  async (page) => {
    await page.getByLabel("Show", { exact: true }).selectOption("Survivors only");
    await lists(page.locator(".listing .unfolded .tinted"), Array(survived).fill("survived"));
    assert.equal(await page.getByRole("treeitem", { name: "Util.java" }).count(), 1);
    assert.equal(await page.getByText("width * height").count(), 0);
    await page.locator(".folded").last().click();
    await shows(page.locator(".listing"), "width * height");

    await open(page, "List its mutants");
    await shows(page.getByRole("status"), `, ${gauge.length - killed} mutants`);
    assert.equal(await page.getByRole("listbox").getByRole("option").filter({ hasNotText: "Long.java" }).count(), 0);
    await press(page, /Only in/);
    await shows(page.getByRole("listbox"), "cart/Util.java");
  },
);
