// Numbers and names, as people read them.

const GROUPED = new Intl.NumberFormat("en");

/** @param {number} number */
export function grouped(number) {
  return GROUPED.format(number);
}

/**
 * @param {number} number
 * @param {string} one
 * @param {string} many
 */
export function counted(number, one, many = `${one}s`) {
  return `${grouped(number)} ${number === 1 ? one : many}`;
}

/** @param {number} share From 0 to 1. It is rounded down, so that only the whole is 100%. */
export function percent(share) {
  return `${Math.floor(100 * share + 1e-9)}%`;
}

/**
 * A method or a test without its package and parameters.
 * @param {string} name
 */
export function shortName(name) {
  return name.replace(/\(.*/s, "").replace(/^(?:\p{Ll}[^.#]*\.)+/u, "");
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * A test for texts that hold every word of a query, in any case.
 * @param {string} query
 * @returns {(lowerCase: string) => boolean}
 */
export function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.includes(word));
}
