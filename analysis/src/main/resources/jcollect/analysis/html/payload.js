// Unpacks what Payload.java packed.

/** @import {Column, PageData} from "./types.js" */

let bytes = new Uint8Array(0);

/** @param {string} base64 @returns {Promise<PageData>} */
export async function unpack(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const reader = new ReadableStream({
    start(stream) {
      stream.enqueue(packed);
      stream.close();
    },
  }).pipeThrough(new DecompressionStream("deflate"));
  const all = await new Response(reader).arrayBuffer();
  const length = new DataView(all).getUint32(0);
  bytes = new Uint8Array(all, 4 + length);
  return JSON.parse(new TextDecoder().decode(new Uint8Array(all, 4, length)));
}

/** @param {Column} column */
export function numbers([offset, count]) {
  const values = new Float64Array(count);
  const source = bytes;
  for (let i = 0, at = offset; i < count; i++) {
    let byte = source[at++];
    const negative = byte & 1;
    let value = (byte & 0x7f) >> 1;
    for (let unit = 64; byte & 0x80; unit *= 128) {
      byte = source[at++];
      value += (byte & 0x7f) * unit;
    }
    values[i] = negative ? -value - 1 : value;
  }
  return values;
}

/** A column whose numbers are small enough to index with. @param {Column} column */
export function smallNumbers(column) {
  return new Int32Array(numbers(column));
}
