// Colours for Fortran and for C and its kin, a line at a time.

import { h } from "./dom.js";

const FORTRAN_WORDS =
  "allocatable allocate associate block call case character close common complex contains continue cycle data deallocate dimension do double else elseif end enddo endif exit external forall function goto if implicit in inout integer intent interface logical module none only open out parameter pointer precision print private program public pure read real recursive result return save select stop subroutine target then type use where while write";
const C_WORDS =
  "auto bool break case catch char class const constexpr continue default delete do double else enum extern false float for goto if inline int long namespace new nullptr operator private protected public register restrict return short signed size_t sizeof static struct switch template this throw true try typedef typename union unsigned using virtual void volatile while";
const COMMON = String.raw`(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?<literal>\b\d[\w.]*)|(?<word>[A-Za-z_]\w*)`;
const FORTRAN = String.raw`(?<directive>!\$.*|^\s*#.*)|(?<comment>!.*)|${COMMON}`;

/** @param {string} path */
function dialect(path) {
  if (/\.(f|for|ftn|f77)$/i.test(path))
    return {
      fortran: true,
      pattern: FORTRAN.replace("!\\$.*", "^[cC*]\\$.*|$&").replace("!.*", "^[cC*].*|!.*"),
    };
  if (/\.(f\d\d|cuf|fypp|fh)$/i.test(path)) return { fortran: true, pattern: FORTRAN };
  return {
    fortran: false,
    pattern: String.raw`(?<directive>^\s*#\s*(?:pragma.*|\w+))|(?<comment>//.*|/\*.*?(?:\*/|$))|${COMMON}`,
  };
}

/** The lines that begin within a comment of C's. @param {string[]} lines */
function commented(lines) {
  const within = new Uint8Array(lines.length);
  for (let i = 0, open = false; i < lines.length; i++) {
    within[i] = Number(open);
    if (!lines[i].includes(open ? "*/" : "/*")) continue;
    const rest = (open ? `/*${lines[i]}` : lines[i]).replace(/"(?:\\.|[^"\\])*"|\/\*.*?\*\/|\/\/.*/g, "");
    open = /** @type {boolean} */ (rest.includes("/*"));
  }
  return within;
}

/** The blanks that all of some lines begin with, but for empty ones and the preprocessor's. @param {string[]} lines */
export function indentOf(lines) {
  const least = lines.reduce(
    (most, line) => (/^#|^ *$/.test(line) ? most : Math.min(most, line.search(/[^ ]/))),
    Infinity,
  );
  return Number.isFinite(least) ? least : 0;
}

/**
 * @param {string} path
 * @param {string[]} lines
 * @param {number} indent how many blanks to leave out
 * @returns {(index: number) => (Node | string)[]}
 */
export function highlighter(path, lines, indent = 0) {
  const { fortran, pattern } = dialect(path);
  const tokens = new RegExp(pattern, "g");
  const words = new Set((fortran ? FORTRAN_WORDS : C_WORDS).split(" "));
  const within = fortran ? new Uint8Array(0) : commented(lines);
  return (index) => {
    const opening = within[index] ? "/*" : "";
    const text = opening + (lines[index] ?? "");
    const parts = [];
    let at = opening.length + Math.min(indent, (lines[index] ?? "").search(/[^ ]|$/));
    for (const found of text.matchAll(tokens)) {
      const kind = Object.entries(found.groups ?? {}).find(([, value]) => value !== undefined)?.[0] ?? "";
      if (kind === "word" && !words.has(fortran ? found[0].toLowerCase() : found[0])) continue;
      const end = found.index + found[0].length;
      parts.push(text.slice(at, found.index), h("span", kind, text.slice(Math.max(at, found.index), end)));
      at = end;
    }
    return [...parts, text.slice(at)];
  };
}
