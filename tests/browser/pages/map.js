// The map of the project.

import assert from "node:assert/strict";
import { back, follow, lists, pageTest, shows } from "../browsers.js";
import { shop } from "../projects.js";
import { rewrite } from "../reports.js";

pageTest(
  "the map is sized by code, is coloured by risk and undetected mutants, and leads to the line",
  () => `${shop()}#map`,
  async (page) => {
    /** @param {string} start */
    const tile = (start) => page.locator(`.map a[title^='${start}']`);
    /** @param {string} folder */
    const areaOfLine = async (folder) => {
      const [box, title] = [await tile(`${folder}:`).boundingBox(), await tile(`${folder}:`).getAttribute("title")];
      return (Number(box?.width) * Number(box?.height)) / parseInt(String(title?.split(": ")[1]));
    };
    assert.ok(Math.abs((await areaOfLine("src/shop/cart")) / (await areaOfLine("src/shop/pay")) - 1) < 0.01);
    /** @type {(file: string, method: string) => import("playwright-core").Locator} */
    const method = (file, name) => tile(`Gauge#${name} `).and(page.locator(`[href*='${encodeURIComponent(file)}']`));
    const tiles = [method("cart/Util", "area"), method("cart/Util", "sum"), method("Reader", "area")];
    const classes = await Promise.all(tiles.map((it) => it.getAttribute("class")));
    assert.deepEqual(classes, ["tile method survived high", "tile method detected high", "tile method survived low"]);
    const colours = tiles.map((it) => it.evaluate((element) => getComputedStyle(element).backgroundColor));
    assert.equal(new Set(await Promise.all(colours)).size, 3);
    await shows(page.locator(".spots li").first(), "risk 8.0×");

    await method("cart/Util", "isAdult").click();
    await shows(page.locator(".heading h2"), "src/shop/cart/Util.java");
    await shows(page.locator(".chosen"), "age >= 18");
    await back(page);
    await tile("src/shop/cart:").locator("span").click();
    await shows(page.locator(".trail"), "src/shop / cart");
    assert.equal(await page.locator(".map .frame.file").count(), 2);
  },
);

pageTest(
  "a result that was stored without risks has a map and a tree without them",
  () => `${rewrite("old.html", (stored) => stored.entries.forEach((/** @type {any} */ it) => delete it.risk))}#map`,
  async (page) => {
    await shows(page.getByRole("region", { name: "Map" }), "stored without risks");
    await page.locator(".tile.survived.middle").first().waitFor();
    await follow(page, "#source");
    await lists(page.locator(".columns button"), ["Name", "Score", "Survived"]);
  },
);
