// The module `stream/consumers`: the whole of a stream, or of any async iterable.

import { Buffer } from "../../globals/buffer.js";
import { Blob } from "../../web/blob.js";
import { TextDecoder } from "../../web/text-coding.js";

/** @typedef {AsyncIterable<unknown>} Source */

/** @param {Source} stream */
async function blob(stream) {
  return new Blob(await Array.fromAsync(stream));
}

/** @param {Source} stream */
async function arrayBuffer(stream) {
  return (await blob(stream)).arrayBuffer();
}

/** @param {Source} stream */
async function buffer(stream) {
  return Buffer.from(await arrayBuffer(stream));
}

/** @param {Source} stream */
async function bytes(stream) {
  return new Uint8Array(await arrayBuffer(stream));
}

/** @param {Source} stream */
async function text(stream) {
  const decoder = new TextDecoder();
  const pieces = [];
  for await (const chunk of stream) {
    pieces.push(typeof chunk === "string" ? chunk : decoder.decode(chunk, { stream: true }));
  }
  return pieces.join("") + decoder.decode();
}

/** @param {Source} stream */
async function json(stream) {
  return JSON.parse(await text(stream));
}

export default { arrayBuffer, blob, buffer, bytes, json, text };
