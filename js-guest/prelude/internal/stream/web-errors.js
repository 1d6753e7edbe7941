// What bundle.mjs gives web-streams-polyfill for `TypeError` and `RangeError`: the same errors, with the codes that Node gives them.

/** @typedef {[message: RegExp, code: string | undefined][]} Codes the first that matches counts */

/** @type {Codes} */
const TYPE_CODES = [
  [/can only be used on a (?!locked)/, "ERR_INVALID_THIS"],
  [/^Illegal constructor/, "ERR_ILLEGAL_CONSTRUCTOR"],
  [/is required in 'QueuingStrategyInit/, "ERR_MISSING_OPTION"],
  [/enumeration value|byte source|bytesWritten must|autoAllocate|options\.min|accepted range/, "ERR_INVALID_ARG_VALUE"],
  [/not iterable/, "ERR_ARG_NOT_ITERABLE"],
  [/is not (an?|a finite) |must be an? |is required in|array buffer views/, "ERR_INVALID_ARG_TYPE"],
  [/^/, "ERR_INVALID_STATE"],
];

/** @type {Codes} */
const RANGE_CODES = [
  [/^options\.min/, "ERR_OUT_OF_RANGE"],
  [/^/, "ERR_INVALID_ARG_VALUE"],
];

/** @type {(Kind: ErrorConstructor, codes: Codes) => (message: string) => Error} */
const withCodes = (Kind, codes) =>
  function construct(message) {
    return Object.assign(new Kind(message), { code: codes.find(([pattern]) => pattern.test(message))?.[1] });
  };

export const codedTypeError = withCodes(TypeError, TYPE_CODES);
export const codedRangeError = withCodes(RangeError, RANGE_CODES);
