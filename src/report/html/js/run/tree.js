// The project as a tree of folders, files and methods, each with the figures of all its mutants.

import { address } from "../address.js";

/** @import { Source } from "../code.js" */

/**
 * @typedef {object} Method
 * @property {Source} source
 * @property {string} name
 * @property {number} line That of its best mutant.
 * @property {number} lines How many of its lines have a mutant, which is the measure of code here.
 * @property {number | null} risk 1 is average. Results of older versions have none.
 * @property {Record<string, number>} counts Its mutants in each group, listed or not.
 */

/** The groups that count against the score. */
const UNDETECTED = ["survived", "uncovered", "before", "minor", "accepted"];

export class TreeNode {
  /** @type {TreeNode[]} */
  children = [];
  /** @type {TreeNode | undefined} */
  parent;
  lines = 0;
  #riskOfLines = 0;
  /** @type {Record<string, number>} */
  #counts = {};

  /**
   * @param {"folder" | "file" | "method"} kind
   * @param {string} path That of the folder or file.
   * @param {Method} [method] For a file, any of its methods.
   */
  constructor(kind, path, method) {
    this.kind = kind;
    this.path = path;
    this.method = method;
  }

  /** @param {Method} method One that lies within this node. */
  add({ lines, risk, counts }) {
    this.lines += lines;
    this.#riskOfLines += lines * (risk ?? NaN);
    for (const [group, count] of Object.entries(counts)) this.#counts[group] = this.count(group) + count;
  }

  /** @param {string[]} groups */
  count(...groups) {
    return groups.reduce((sum, group) => sum + (this.#counts[group] ?? 0), 0);
  }

  get mutants() {
    return this.count(...Object.keys(this.#counts));
  }

  /** How many mutants are detected or undetected. */
  get scored() {
    return this.count("detected", ...UNDETECTED);
  }

  /** From 0 to 1. */
  get score() {
    return this.scored > 0 ? this.count("detected") / this.scored : null;
  }

  /** The mean risk of its lines. */
  get risk() {
    return this.#riskOfLines >= 0 && this.lines > 0 ? this.#riskOfLines / this.lines : null;
  }

  /** Its path from its parent. */
  get name() {
    return this.parent?.path ? this.path.slice(this.parent.path.length + 1) : this.path || "All files";
  }

  /** @returns {TreeNode[]} The folders that it lies in, the root first. */
  get ancestors() {
    return this.parent ? [...this.parent.ancestors, this.parent] : [];
  }

  /** Where the source view shows it. */
  get link() {
    return address(["source", this.path, ...(this.kind === "method" && this.method ? [this.method.line] : [])]);
  }

  /**
   * @param {TreeNode["kind"]} kind
   * @returns {TreeNode[]}
   */
  all(kind) {
    return this.kind === kind ? [this] : this.children.flatMap((child) => child.all(kind));
  }
}

/**
 * A folder that holds nothing but one other folder is merged with that.
 * @param {TreeNode} node
 * @returns {TreeNode}
 */
function compacted(node) {
  const [only, other] = node.children;
  if (only?.kind === "folder" && !other) return compacted(only);
  node.children = node.children.map(compacted);
  node.children.forEach((child) => (child.parent = node));
  return node;
}

/**
 * @param {Method[]} methods
 * @returns The root, and each folder and file by its path.
 */
export function projectTree(methods) {
  const top = new TreeNode("folder", "");
  const nodes = new Map([["", top]]);
  for (const [{ path }, own] of Map.groupBy(methods, (method) => method.source)) {
    const chain = [top];
    path.split("/").forEach((_, depth, parts) => {
      const start = parts.slice(0, depth + 1).join("/");
      if (!start) return;
      const node =
        nodes.get(start) ?? (start === path ? new TreeNode("file", path, own[0]) : new TreeNode("folder", start));
      if (!nodes.has(start)) chain.at(-1)?.children.push(node);
      nodes.set(start, node);
      chain.push(node);
    });
    for (const method of own) {
      const leaf = new TreeNode("method", path, method);
      chain.at(-1)?.children.push(leaf);
      [...chain, leaf].forEach((node) => node.add(method));
    }
  }
  const root = compacted(top);
  // The path of a merged folder names the folder that it was merged with.
  nodes.forEach((node, path) => {
    while (node !== root && !node.parent && node.children[0]) node = node.children[0];
    nodes.set(path, node);
  });
  return { root, nodes };
}
