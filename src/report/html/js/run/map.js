// The project as a map: each tile is sized by its code, and coloured by its risk and its undetected mutants.

import { address } from "../address.js";
import { fill, h } from "../dom.js";
import { baseName, shortName } from "../names.js";
import { nothing, pane, section } from "../parts.js";
import { warn } from "../shell.js";
import { treemap } from "../treemap.js";
import { counted, grouped } from "../words.js";
import { colouring, judged, mapKey, undetected } from "./colours.js";
import { riskWords } from "./columns.js";

/** @import { Box } from "../treemap.js" */
/** @import { Result } from "./result.js" */
/** @import { TreeNode } from "./tree.js" */

/** A tile is divided only if its parts get this many square pixels on average. That bounds the number of tiles. */
const LEAST_TILE = 320;
/** The height of the title of a divided tile, and the least size of a tile that gets one, in pixels. */
const TITLE = { height: 18, leastWidth: 56, leastHeight: 54 };
/** How many methods are named beside the map. */
const HOT_SPOTS = 8;

/** @param {TreeNode} node */
function tileFacts(node) {
  const verdicts = `${grouped(undetected(node))} of ${counted(judged(node), "mutant")} undetected`;
  const risk = node.risk === null ? "" : `risk ${riskWords(node.risk)}, `;
  return risk + (judged(node) > 0 ? verdicts : counted(node.mutants, "mutant"));
}

/** @param {string} name It may then wrap between its words. */
function breakable(name) {
  return name.split(/(?<=\p{Ll})(?=\p{Lu})/u).flatMap((word) => [word, h("wbr")]);
}

/**
 * The links that draw `node` in `box`.
 * @param {TreeNode} node
 * @param {Box} box
 * @param {(node: TreeNode) => string} colour
 * @returns {HTMLElement[]}
 */
function tiles(node, box, colour) {
  const { x, y, width, height } = box;
  const method = node.kind === "method" ? shortName(node.method?.name ?? "") : "";
  const name = method ? method.replace(/^.*#/s, "") : node.name.replace(/\.java$/, "");
  const title = `${method ? `${method} in ${baseName(node.path)}` : node.path}: ${counted(node.lines, "line")}, ${tileFacts(node)}`;
  const href = node.kind === "folder" ? address(["map", node.path]) : node.link;
  const style = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
  const top = width >= TITLE.leastWidth && height >= TITLE.leastHeight ? TITLE.height : 0;
  const inner = { x: x + 2, y: y + (top || 2), width: width - 4, height: height - (top || 2) - 2 };
  const hasRoom =
    Math.min(inner.width, inner.height) > 8 && inner.width * inner.height >= LEAST_TILE * node.children.length;
  const isDivided = node.children.length > 0 && hasRoom && (top > 0 || node.kind === "folder");
  // Methods are many, so the keyboard stops only at files and folders.
  const attributes = { href, style, title, "aria-label": title, tabindex: method ? -1 : undefined };
  if (!isDivided) {
    const label = width >= 44 && height >= TITLE.height && h("span", "", breakable(name));
    return [h("a", { ...attributes, class: `tile ${node.kind} ${colour(node)}` }, label)];
  }
  const frame = h("a", { ...attributes, class: `frame ${node.kind}` }, top > 0 && h("span", "", name));
  return [frame, ...tilesWithin(node, inner, colour)];
}

/** @type {typeof tiles} */
function tilesWithin(node, box, colour) {
  return treemap(node.children, (child) => child.lines, box).flatMap(([child, part]) => tiles(child, part, colour));
}

/**
 * The methods where risk and undetected mutants are highest together.
 * @param {TreeNode} folder
 * @param {Result} result
 * @param {(node: TreeNode) => string} colour
 */
function hotSpots(folder, { isRun, methodNames, fileNames }, colour) {
  // One more in the divisor keeps a method with a single judged mutant from leading.
  /** @param {TreeNode} node */
  const heat = (node) => (node.risk ?? 1) * (isRun ? undetected(node) / (judged(node) + 1) : 1);
  const methods = folder.all("method").filter((method) => heat(method) > 0);
  const spots = methods.sort((a, b) => heat(b) - heat(a)).slice(0, HOT_SPOTS);
  const items = spots.map((node) => {
    const name = node.method?.name ?? "";
    const hasNamesake = spots.some((other) => other !== node && other.method?.name === name);
    const link = h("a", { href: node.link }, methodNames.label(name));
    const text = h("div", "text", link, hasNamesake && fileNames.label(node.path), h("span", "faint", tileFacts(node)));
    return h("li", "", h("i", `swatch ${colour(node)}`), text);
  });
  return items.length > 0 && section("Look here first", h("ul", "spots", items));
}

/**
 * @param {Result} result
 * @returns {import("../shell.js").View}
 */
export function mapView(result) {
  const element = pane("Map");
  if (result.total === 0) return { element: fill(element, nothing("No map", "There are no mutants.")), show() {} };
  const colour = colouring(result);
  const [trail, canvas, aside] = [h("h2", "trail"), h("div", "map"), h("aside")];
  let folder = result.root;
  const draw = () => {
    const box = { x: 0, y: 0, width: canvas.clientWidth, height: canvas.clientHeight };
    if (box.width > 0) fill(canvas, tilesWithin(folder, box, colour));
  };
  new ResizeObserver(draw).observe(canvas);
  return {
    element: fill(element, h("div", "atlas", trail, canvas, aside)),
    show({ path: [name = ""] }) {
      const named = result.nodes.get(name);
      if (!named) warn(`This report has no folder “${name}”, so the map shows the whole project.`);
      folder = named ?? result.root;
      const above = folder.ancestors.flatMap((node) => [
        h("a", { href: address(["map", node.path]) }, node.name),
        " / ",
      ]);
      fill(trail, above, folder.name);
      fill(aside, mapKey(result), hotSpots(folder, result, colour));
      draw();
    },
  };
}
