// Divides a rectangle by weights, with the squarified layout of Bruls, Huizing and van Wijk.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * A box for each item, with an area in proportion to its weight and a shape close to a square.
 * @template T
 * @param {readonly T[]} items
 * @param {(item: T) => number} weightOf More than zero.
 * @param {Box} bounds
 * @returns {[T, Box][]}
 */
export function treemap(items, weightOf, bounds) {
  const scale = (bounds.width * bounds.height) / items.reduce((sum, item) => sum + weightOf(item), 0);
  const free = { ...bounds };
  /** @type {[T, Box][]} */
  const placed = [];
  /** @type {{item: T, area: number}[]} The items of the strip that is being filled, the largest first. */
  let strip = [];
  let stripArea = 0;

  /** @type {(area: number, smallest: number) => number} The worst ratio of sides in the strip, if it had this area. */
  const worstRatio = (area, smallest) => {
    const square = (area / Math.min(free.width, free.height)) ** 2;
    return Math.max((strip[0]?.area ?? smallest) / square, square / smallest);
  };
  // A strip lies along the shorter side of the free space.
  const placeStrip = () => {
    const [along, length, across, depth] = /** @type {[keyof Box, keyof Box, keyof Box, keyof Box]} */ (
      free.width < free.height ? ["x", "width", "y", "height"] : ["y", "height", "x", "width"]
    );
    const thickness = stripArea / free[length];
    let start = free[along];
    for (const { item, area } of strip) {
      placed.push([item, { ...free, [along]: start, [length]: area / thickness, [depth]: thickness }]);
      start += area / thickness;
    }
    free[across] += thickness;
    free[depth] -= thickness;
    [strip, stripArea] = [[], 0];
  };

  for (const item of items.toSorted((a, b) => weightOf(b) - weightOf(a))) {
    const [area, last] = [scale * weightOf(item), strip.at(-1)];
    if (last && worstRatio(stripArea + area, area) > worstRatio(stripArea, last.area)) placeStrip();
    strip.push({ item, area });
    stripArea += area;
  }
  placeStrip();
  return placed;
}
