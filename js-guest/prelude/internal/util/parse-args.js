// `util.parseArgs`.

import { process } from "../../globals/process.js";
import { coded, expectObject, expectType, invalidValue, wrongType } from "../checks.js";

/** @typedef {{ type: "string" | "boolean", short?: string, multiple?: boolean, default?: unknown }} Option */
/** @typedef {Map<string, Option>} Options */
/** @typedef {{ kind: "option", name: string, rawName: string, index: number, value?: string, inlineValue?: boolean }} Flag */
/** @typedef {Flag | { kind: "positional", index: number, value: string } | { kind: "option-terminator", index: number }} Token */

/** @param {Record<string, any>} config */
export function parseArgs(config = {}) {
  const args = config.args ?? process.argv.slice(2);
  if (!Array.isArray(args)) throw wrongType("args", "an instance of Array", args);
  /** @type {(name: string, usual: boolean) => boolean} */
  const setting = (name, usual) => {
    expectType(name, config[name] ?? usual, "boolean");
    return config[name] ?? usual;
  };
  const strict = setting("strict", true);
  const allowPositionals = setting("allowPositionals", !strict);
  const allowNegative = setting("allowNegative", false);
  const wantsTokens = setting("tokens", false);
  const options = checkedOptions(config.options ?? {});

  const tokens = tokenize(args, options);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === "positional") {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      if (!allowPositionals) throw refusal("UNEXPECTED_POSITIONAL", message);
      positionals.push(token.value);
    } else if (token.kind === "option") {
      const isNegated = allowNegative && token.name.startsWith("no-") && token.value === undefined;
      const name = isNegated ? token.name.slice(3) : token.name;
      const option = options.get(name);
      if (strict) check(token, isNegated && option?.type === "string" ? undefined : option, allowPositionals);
      token.name = name;
      if (name === "__proto__") continue;
      if (option?.multiple) values[name] ??= [];
      if (option?.multiple) values[name].push(token.value ?? !isNegated);
      else values[name] = token.value ?? !isNegated;
    }
  }
  for (const [name, option] of options) if (option.default !== undefined) values[name] ??= option.default;
  return wantsTokens ? { values, positionals, tokens } : { values, positionals };
}

/** @type {(given: Record<string, Option>) => Options} */
function checkedOptions(given) {
  expectObject("options", given);
  for (const [name, option] of Object.entries(given)) {
    const path = `options.${name}`;
    expectObject(path, option);
    const { type, short, multiple, default: usual } = option;
    if (type !== "string" && type !== "boolean") throw wrongType(`${path}.type`, "('string|boolean')", type);
    if (Object.hasOwn(option, "short")) {
      expectType(`${path}.short`, short, "string");
      if (short?.length !== 1) throw invalidValue(`${path}.short`, short, "must be a single character");
    }
    if (Object.hasOwn(option, "multiple")) expectType(`${path}.multiple`, multiple, "boolean");
    if (usual === undefined) continue;
    if (!multiple) expectType(`${path}.default`, usual, type);
    else if (!Array.isArray(usual)) throw wrongType(`${path}.default`, "an instance of Array", usual);
    else for (const [index, item] of usual.entries()) expectType(`${path}.default[${index}]`, item, type);
  }
  return new Map(Object.entries(given));
}

/** @type {(args: string[], options: Options) => Token[]} */
function tokenize(args, options) {
  /** @type {Token[]} */
  const tokens = [];
  let flagsEnded = false;
  const pending = args.entries();
  for (const [index, argument] of pending) {
    if (flagsEnded || !/^-./s.test(argument)) {
      tokens.push({ kind: "positional", index, value: argument });
    } else if (argument === "--") {
      flagsEnded = true;
      tokens.push({ kind: "option-terminator", index });
    } else {
      for (const { name, rawName, inline } of flagsIn(argument, options)) {
        const value = inline ?? (options.get(name)?.type === "string" ? pending.next().value?.[1] : undefined);
        const inlineValue = value === undefined ? undefined : inline !== undefined;
        tokens.push({ kind: "option", name, rawName, index, value, inlineValue });
      }
    }
  }
  return tokens;
}

/**
 * The one flag in `--name=value`, or the several in `-abc`.
 *
 * @type {(argument: string, options: Options) => { name: string, rawName: string, inline?: string }[]}
 */
function flagsIn(argument, options) {
  const [, long, inline] = /^--(.[^=]*)(?:=(.*))?$/s.exec(argument) ?? [];
  if (long !== undefined) return [{ name: long, rawName: `--${long}`, inline }];
  const flags = [];
  for (let index = 1; index < argument.length; index++) {
    const letter = argument.charAt(index);
    const [name, option] = options.entries().find(([, { short }]) => short === letter) ?? [letter, options.get(letter)];
    const inline = (option?.type === "string" && argument.slice(index + 1)) || undefined;
    flags.push({ name, rawName: `-${letter}`, inline });
    if (inline !== undefined) break;
  }
  return flags;
}

/** @type {(flag: Flag, option: Option | undefined, allowPositionals: boolean) => void} */
function check({ name, rawName, value, inlineValue }, option, allowPositionals) {
  if (option === undefined) {
    const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw refusal("UNKNOWN_OPTION", `Unknown option '${rawName}'${allowPositionals ? hint : ""}`);
  }
  /** @param {string} problem */
  const invalid = (problem) => refusal("INVALID_OPTION_VALUE", `Option '${problem}`);
  const names = `${option.short ? `-${option.short}, ` : ""}--${name}`;
  if (option.type === "boolean" && value !== undefined) throw invalid(`${names}' does not take an argument`);
  if (option.type === "string" && typeof value !== "string") throw invalid(`${names} <value>' argument missing`);
  if (!inlineValue && /^-./s.test(value ?? "")) {
    throw invalid(`${rawName}' argument is ambiguous. For a value that starts with a dash, write '--${name}=${value}'`);
  }
}

/** @type {(code: string, message: string) => Error} */
function refusal(code, message) {
  return coded(TypeError, `ERR_PARSE_ARGS_${code}`, message);
}
