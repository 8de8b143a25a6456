// The tree of files, beside the chosen file's source or the chosen package's table.

import { address, go } from "../address.js";
import { reveal } from "../code.js";
import { fill, h, shortcuts } from "../dom.js";
import { menu } from "../filters.js";
import { facts, keyHints, nothing, pane, split } from "../parts.js";
import { warn } from "../shell.js";
import { counted } from "../words.js";
import { figureColumns } from "./columns.js";
import { fileTree } from "./files.js";
import { folderTable } from "./folder.js";
import { FileLines } from "./lines.js";
import { TO_KILL, byPriority } from "./result.js";

/** @import { Refine } from "../filters.js" */
/** @import { Result } from "./result.js" */
/** @import { TreeNode } from "./tree.js" */

/** @typedef {{key: string, name: string, groups?: string[]}} Showing Without groups, all mutants are shown. */

/** @type {Showing} */
const ALL_MUTANTS = { key: "", name: "All mutants" };
/** @type {Showing[]} */
const SOME_MUTANTS = [
  { key: "survivors", name: "Survivors only", groups: ["survived"] },
  { key: "undetected", name: "Survived or not covered", groups: TO_KILL },
];

/**
 * @param {TreeNode} node
 * @param {Result} result
 */
function sourceHeading(node, result) {
  const figures = figureColumns(result).map((column) => `${column.name.toLowerCase()} ${column.text(node)}`);
  const links = [
    h("a", { href: address(["mutants"], { in: node.path }) }, "List its mutants"),
    node.kind === "folder" && h("a", { href: address(["map", node.path]) }, "Show its map"),
  ];
  const hints = keyHints([
    ["n", "next line to kill"],
    ["p", "previous"],
  ]);
  return h(
    "div",
    "heading",
    h("h2", "", node.path || node.name),
    facts(counted(node.mutants, "mutant"), ...figures, ...links),
    node.kind === "file" && node.count(...TO_KILL) > 0 && hints,
  );
}

/**
 * @param {Result} result
 * @returns {import("../shell.js").View}
 */
export function sourceView(result) {
  const mutantsOf = Map.groupBy(result.mutants.toSorted(byPriority), (mutant) => mutant.source);
  const content = pane("Source");
  /** @type {string[]} What the address has chosen: a path, and perhaps a line. */
  let chosen = [];
  /** @type {{file: TreeNode, showing: Showing, lines: FileLines, best: number} | undefined} */
  let drawn;
  let current = 0;

  /** @type {Refine} */
  const refine = (changes, gesture) => go(["source", ...chosen], changes, gesture);
  const focusLine = () =>
    (drawn?.lines.line(current)?.querySelector("button") ?? content).focus({ preventScroll: true });
  const tree = fileTree(result, refine, (node, gesture) => go(["source", node.path], {}, gesture), focusLine);
  const showMenu = menu("Show", "show", [ALL_MUTANTS, ...(result.isRun ? SOME_MUTANTS : [])], refine);
  const element = split(tree.list, tree.search, [h("div", "row", showMenu.element, tree.layout), tree.header], content);
  element.classList.add("files");

  /** @param {1 | -1} direction */
  const jump = (direction) => {
    const stops = (direction > 0 ? drawn?.lines.stops : drawn?.lines.stops.toReversed()) ?? [];
    const stop = stops.find((number) => direction * (number - current) > 0) ?? stops[0];
    if (!drawn || !stop) return;
    go(["source", drawn.file.path, stop], {}, "keys");
    focusLine();
  };
  shortcuts(element, { n: () => jump(1), p: () => jump(-1) });

  /**
   * @param {TreeNode} file
   * @param {import("../code.js").Source} source
   * @param {Showing} showing
   * @param {number} asked A line that must not be folded away, or 0.
   */
  const drawFile = (file, source, showing, asked) => {
    const { groups } = showing;
    const mutants = (mutantsOf.get(source) ?? []).filter((mutant) => groups?.includes(mutant.state.group) ?? true);
    const lines = new FileLines(source, mutants, (line) => go(["source", file.path, line], {}, "line"));
    const none = groups && mutants.length === 0 && nothing("Nothing to show here", "This file has no such mutants.");
    fill(content, sourceHeading(file, result), none, groups ? lines.excerpts(asked) : lines.whole());
    return { file, showing, lines, best: (groups ? lines.stops[0] : mutants[0]?.line) ?? 0 };
  };

  return {
    element,
    show({ path, query }, gesture) {
      const [name = "", line] = path;
      const hasMoved = gesture === "arrival" || path.join("/") !== chosen.join("/");
      const [node, showing] = [result.nodes.get(name), showMenu.read(query)];
      const order = tree.show(query, node, (file) => !showing.groups || file.count(...showing.groups) > 0);
      const source = node?.method?.source;
      chosen = path;
      if (!node || !source) {
        drawn = undefined;
        if (!node) warn(`This report has no file or folder “${name}”.`);
        if (!node?.mutants) return void fill(content, nothing("No such file", "Only files with mutants are listed."));
        const table = folderTable(node, result, order, (child) => address(["source", child.path], query));
        fill(content, sourceHeading(node, result), table).scrollTop = 0;
        return;
      }

      const asked = source.lines[Number(line) - 1] === undefined ? 0 : Number(line);
      if (line && !asked) warn(`This file has no line ${line}. It has ${counted(source.lines.length, "line")}.`);
      const old = drawn;
      const isDrawn = old?.file === node && old.showing === showing && (!asked || old.lines.line(asked));
      drawn = old && isDrawn ? old : drawFile(node, source, showing, asked);
      current = asked || drawn.best;
      drawn.lines.mark(current);
      if (gesture === "line" || (isDrawn && !hasMoved)) return;
      drawn.lines.unfold(current);
      reveal(content, drawn.lines.line(current));
      if (hasMoved) drawn.lines.line(current)?.scrollIntoView({ block: "nearest" });
      if (gesture === "arrival") focusLine();
    },
  };
}
