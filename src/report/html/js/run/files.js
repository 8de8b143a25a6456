// The tree of packages and files, with its filters and its columns.

import { button, h } from "../dom.js";
import { menu, positionOf, searchBox } from "../filters.js";
import { List } from "../list.js";
import { Names, clipped } from "../names.js";
import { matcher } from "../words.js";
import { byColumn, countColumn, figureColumns } from "./columns.js";

/** @import { Address, Gesture } from "../address.js" */
/** @import { Refine } from "../filters.js" */
/** @import { Result } from "./result.js" */
/** @import { TreeNode } from "./tree.js" */

/** In a project with more files than this, the packages are closed at first. */
const OPEN_FILES = 200;

/**
 * @param {Result} result
 * @param {Refine} refine
 * @param {(node: TreeNode, gesture: Gesture) => void} choose
 * @param {() => void} onEnter
 */
export function fileTree(result, refine, choose, onEnter) {
  const { root, nodes, isRun, fileNames } = result;
  const files = root.all("file");
  const folders = [...nodes.values()].filter((node) => node.kind === "folder");
  const baseNames = new Names(
    files.map((file) => file.name),
    [],
  );
  const closed = new Set(files.length > OPEN_FILES ? folders.filter((folder) => folder !== root) : []);
  const counted = isRun ? "survived" : "selected";
  const columns = [...figureColumns(result), countColumn({ key: counted, name: counted })];
  const orders = [{ key: "", name: "Name", meaning: "Packages come first, and then files." }, ...columns];
  const headers = orders.map(({ key, name, meaning }) =>
    button({ title: meaning }, () => refine({ order: key }), name),
  );
  const search = searchBox("Search files", refine);
  const layout = menu(
    "Layout",
    "layout",
    [
      { key: "", name: "By package" },
      { key: "flat", name: "Files only" },
    ],
    refine,
  );
  let [isFlat, isSearch] = [false, false];
  /** @param {TreeNode} node */
  const isOpen = (node) => node.kind === "folder" && (isSearch || !closed.has(node));
  /** @param {TreeNode} node */
  const depth = (node) => (isFlat ? 0 : node.ancestors.length);
  /** @param {TreeNode} node */
  const toggle = (node) => closed.delete(node) || closed.add(node);

  /** @param {TreeNode} node */
  const render = (node) => {
    const twisty = h("span", { class: "twisty", style: `--depth: ${depth(node)}` });
    if (node.kind === "folder") twisty.addEventListener("click", () => toggle(node));
    const fileName = () => (isFlat ? fileNames.label(node.path) : baseNames.label(node.name));
    const name = node.kind === "file" ? fileName() : clipped(node.name, node.name.lastIndexOf("/"), node.path);
    return [
      twisty,
      name,
      ...columns.map((column) =>
        h("span", `cell ${column.key}${column.weight(node) === 0 ? " none" : ""}`, column.text(node)),
      ),
    ];
  };
  /** @type {List<TreeNode>} */
  const list = new List({
    label: "Files",
    rowHeight: 32,
    render,
    inTree: (node) => ({ level: depth(node) + 1, expanded: node.kind === "folder" ? isOpen(node) : undefined }),
    onChoice: choose,
    onEnter,
  });
  list.element.addEventListener("keydown", (event) => {
    const [node, opens] = [list.chosen, event.key === "ArrowRight"];
    if (!node || isFlat || event.altKey || event.metaKey || (!opens && event.key !== "ArrowLeft")) return;
    event.preventDefault();
    if (node.kind === "folder" && !isSearch && isOpen(node) !== opens) {
      toggle(node);
      choose(node, "keys");
    } else if (!opens) choose(node.parent ?? node, "keys");
    else if (node.kind === "folder") list.move(1);
  });

  /**
   * @param {Address["query"]} query
   * @param {TreeNode | undefined} chosen
   * @param {(file: TreeNode) => boolean} isWanted
   * @returns The order of the rows.
   */
  const show = (query, chosen, isWanted) => {
    const position = positionOf(orders, "order", query.order);
    const [words, order] = [search.read(query), byColumn(columns[position - 1])];
    headers.forEach((header, other) => (header.ariaPressed = String(other === position)));
    [isFlat, isSearch] = [layout.read(query).key === "flat", words.trim() !== ""];
    chosen?.ancestors.forEach((folder) => closed.delete(folder));
    const matches = matcher(words);
    const found = files.filter((file) => isWanted(file) && matches(file.path.toLowerCase()));
    const kept = new Set(found.flatMap((file) => [file, ...file.ancestors]));
    /** @type {(node: TreeNode) => TreeNode[]} */
    const rows = (node) =>
      kept.has(node) ? [node, ...(isOpen(node) ? node.children.toSorted(order).flatMap(rows) : [])] : [];
    list.set(isFlat ? found.sort(order) : rows(root), chosen);
    return order;
  };
  const header = h("div", { class: "columns", role: "group", "aria-label": "Order" }, headers);
  return { list, search: search.element, layout: layout.element, header, show };
}
