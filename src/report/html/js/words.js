// Numbers and searches, as people read and type them.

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

/**
 * @param {number} share From 0 to 1. It is rounded down, so that only the whole is 100%.
 * @param {number} decimals
 */
export function percent(share, decimals = 0) {
  return `${(Math.floor(10 ** (2 + decimals) * share + 1e-9) / 10 ** decimals).toFixed(decimals)}%`;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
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
