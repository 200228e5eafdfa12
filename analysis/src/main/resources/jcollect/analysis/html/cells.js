// The typed cells of reports' tables, as text and as numbers.

import { amount, interval, measured, UNKNOWN, whole } from "./numbers.js";

/** @import {Cell, Heading} from "./types.js" */

/** @param {Heading} heading @param {Cell} cell */
export function cellText({ role, unit, uncertain }, cell) {
  if (typeof cell === "string") return cell;
  if (cell === null) return role === "prose" || role === "excerpt" ? "" : UNKNOWN;
  if (cell.text !== undefined) return cell.text + (unit === "us" ? " µs" : "");
  if (cell.whole)
    return role === "figure" ? whole(cell.value) + (unit === "B" ? " B" : "") : String(cell.value);
  if (role === "bar") return "";
  const { value, low, high } = cell;
  const isExact = low === undefined || high === undefined;
  if (cell.share === undefined) return measured(value, unit) + (isExact ? "" : interval(low, high, unit));
  const text = (/** @type {number} */ each) => amount(each, unit, uncertain);
  return text(value) + (isExact ? "" : ` (${text(low)}–${text(high)})`);
}

/** @param {Cell} cell */
export function cellValue(cell) {
  return typeof cell === "string" ? NaN : (cell?.value ?? NaN);
}
