// The table of a package: what lies in it, with all the figures of each.

import { h } from "../dom.js";
import { bar } from "../parts.js";
import { grouped } from "../words.js";
import { countColumn, figureColumns } from "./columns.js";

/** @import { Result } from "./result.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * @param {TreeNode} folder
 * @param {Result} result
 * @param {(a: TreeNode, b: TreeNode) => number} order
 * @param {(node: TreeNode) => string} linkTo
 */
export function folderTable(folder, result, order, linkTo) {
  const columns = [...figureColumns(result), ...result.groups.map(countColumn)];
  /** @type {(node: TreeNode, name: Node | string) => HTMLElement} */
  const row = (node, name) =>
    h(
      "tr",
      "",
      h("th", { scope: "row" }, name),
      h("td", "", bar(result.groups.map(({ key }) => ({ key, count: node.count(key) })))),
      columns.map((column) => h("td", "", column.text(node))),
      h("td", "", grouped(node.mutants)),
    );
  /** @param {TreeNode} node */
  const child = (node) => row(node, h("a", { href: linkTo(node) }, node.name, node.kind === "folder" && "/"));
  const titles = ["Name", "", ...columns.map((column) => column.name), "Mutants"];
  const headers = titles.map((title) => h(title ? "th" : "td", "", title));
  return h(
    "div",
    "figures",
    h(
      "table",
      "",
      h("thead", "", h("tr", "", headers)),
      h("tbody", "", folder.children.toSorted(order).map(child)),
      h("tfoot", "", row(folder, "Total")),
    ),
  );
}
