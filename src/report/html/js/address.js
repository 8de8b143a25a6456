// The address, which names the view, its filters and what is chosen in it: `#mutants/3fa9c2d1?status=survived`.
// A control only changes the address, and a view draws what the address names. So Back and a reload lose nothing.

/** @typedef {{path: string[], query: Record<string, string>}} Address */

/**
 * What changed the address. An `arrival` is a link, Back or a reload. Each `click` is a step in the history, but a run
 * of `keys`, of `typing` or of clicks on a `line` is one step.
 * @typedef {"arrival" | "click" | "keys" | "typing" | "line"} Gesture
 */

/** How long to wait before writing an address again that the browser refused, in milliseconds. */
const RETRY_DELAY = 500;

let currentAddress = readAddress();
/** @type {Gesture} */
let lastGesture = "arrival";
/** @type {ReturnType<typeof setTimeout> | undefined} */
let retry;
/** @type {(wanted: Address, gesture: Gesture) => void} */
let onAddress = () => {};

/**
 * The target of a link. Filters with an empty value are left out.
 * @param {(string | number)[]} path
 * @param {Record<string, string>} query
 */
export function address(path, query = {}) {
  const filters = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#${path.map(encodeURIComponent).join("/")}${filters && `?${filters}`}`;
}

/** The address of what is shown. */
export function shownAddress() {
  return address(currentAddress.path, currentAddress.query);
}

/** @returns {Address} */
function readAddress() {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  /** @param {string} part */
  const decoded = (part) => {
    try {
      return decodeURIComponent(part);
    } catch {
      return part;
    }
  };
  return { path: path.split("/").map(decoded), query: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

/** @param {"pushState" | "replaceState"} method */
function writeAddress(method) {
  clearTimeout(retry);
  try {
    history[method](null, "", shownAddress());
  } catch {
    // Browsers limit how often this may be done, which a key held down exceeds. Only some of them throw.
  }
  if (location.hash !== shownAddress()) retry = setTimeout(() => writeAddress(method), RETRY_DELAY);
}

/**
 * Shows something else in the same view. The filters stay, but for those in `changes`.
 * @param {(string | number)[]} path
 * @param {Record<string, string>} changes
 * @param {Gesture} gesture
 */
export function go(path, changes = {}, gesture = "click") {
  const before = shownAddress();
  currentAddress = { path: path.map(String), query: { ...currentAddress.query, ...changes } };
  if (shownAddress() !== before) {
    writeAddress(gesture !== "click" && gesture === lastGesture ? "replaceState" : "pushState");
    lastGesture = gesture;
  }
  onAddress(currentAddress, gesture);
}

/**
 * Records filters that a view has had to change by itself, without a step in the history.
 * @param {Record<string, string>} changes
 */
export function amend(changes) {
  Object.assign(currentAddress.query, changes);
  writeAddress("replaceState");
}

/**
 * Calls `listener` now, and whenever the address changes.
 * @param {typeof onAddress} listener
 */
export function followAddress(listener) {
  const arrive = () => {
    clearTimeout(retry);
    [currentAddress, lastGesture] = [readAddress(), "arrival"];
    listener(currentAddress, "arrival");
  };
  onAddress = listener;
  addEventListener("hashchange", arrive);
  arrive();
}
