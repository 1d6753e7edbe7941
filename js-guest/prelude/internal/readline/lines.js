// Cuts text that comes in pieces into lines.

const ENDINGS = /\r\n|[\n\r\u2028\u2029]/;

export class LineSplitter {
  /** What follows the last line ending. */
  rest = "";
  /** @type {number | undefined} when the last piece ended with a carriage return, if it did */
  #returnedAt;

  /**
   * The lines that `piece` completes.
   *
   * @param {string} piece
   * @param {number} crlfDelay for how many milliseconds a line feed still belongs to the carriage return before it
   */
  add(piece, crlfDelay) {
    if (piece === "") return [];
    const endsPair = piece[0] === "\n" && this.#returnedAt !== undefined && Date.now() - this.#returnedAt <= crlfDelay;
    const text = endsPair ? piece.slice(1) : piece;
    this.#returnedAt = text.endsWith("\r") ? Date.now() : undefined;
    // A regular expression reads far more slowly than a search for a string.
    const isPlain = !text.includes("\r") && !text.includes("\u2028") && !text.includes("\u2029");
    const lines = text.split(isPlain ? "\n" : ENDINGS);
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop() ?? "";
    return lines;
  }
}
