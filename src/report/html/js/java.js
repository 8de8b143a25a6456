// Splits Java source into coloured pieces, line by line.

/** @typedef {{text: string, kind: string}} Piece The kind is a class name, or empty. */

const KEYWORDS = new Set(
  `abstract assert boolean break byte case catch char class continue default do double else enum extends final finally
  float for if implements import instanceof int interface long native new package private protected public record return
  sealed short static strictfp super switch synchronized this throw throws transient try var void volatile while yield`.split(
    /\s+/,
  ),
);
const TOKEN = new RegExp(
  [
    /(?<comment>\/\/[^\r\n]*|\/\*[^]*?(?:\*\/|$))/u,
    /(?<string>"""(?:\\[^]|[^])*?(?:"""|$)|"(?:\\.|[^"\\\r\n])*"?|'(?:\\.|[^'\\\r\n])*'?)/u,
    /(?<literal>\d[\w.]*|(?:true|false|null)\b)/u,
    /(?<word>@?[\p{L}_$][\p{L}\p{N}_$]*)/u,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gu",
);
export const LINE_END = /\r\n|\r|\n/;

/** @param {RegExpExecArray} match */
function kindOf(match) {
  const kind = ["comment", "string", "literal"].find((name) => match.groups?.[name] !== undefined);
  return kind ?? (KEYWORDS.has(match[0]) || match[0].startsWith("@") ? "keyword" : "");
}

/**
 * @param {string} text
 * @returns {Piece[][]} The pieces of each line, without its end.
 */
export function highlight(text) {
  /** @type {Piece[]} */
  let line = [];
  const lines = [line];
  /** @type {(text: string, kind: string) => void} */
  const add = (part, kind) => {
    part.split(LINE_END).forEach((piece, position) => {
      if (position > 0) lines.push((line = []));
      if (piece) line.push({ text: piece, kind });
    });
  };
  let done = 0;
  for (const match of text.matchAll(TOKEN)) {
    const kind = kindOf(match);
    if (!kind) continue;
    add(text.slice(done, match.index), "");
    add(match[0], kind);
    done = match.index + match[0].length;
  }
  add(text.slice(done), "");
  return lines;
}

/**
 * The part of a line between two offsets.
 * @param {Piece[]} line
 * @param {number} from
 * @param {number} to
 * @returns {Piece[]}
 */
export function slice(line, from, to = Infinity) {
  let end = 0;
  return line.flatMap(({ text, kind }) => {
    const start = end;
    end += text.length;
    const part = text.slice(Math.max(0, from - start), Math.max(0, to - start));
    return part ? [{ text: part, kind }] : [];
  });
}
