// The topics that js-guest/cldr/ takes from CLDR.

type Table = Record<string, ReturnType<JSON["parse"]>>;

export type Part = { type: string; value: string; unit?: string };
export type Options = Table;

/** A text for each plural category that differs from `other`. */
export type Plurals = Record<string, string | undefined> & { other: string };

export type Topics = {
  currencies: Record<string, { symbol?: string; narrow?: string; pattern?: string; decimal?: string; group?: string }>;
  /** By plural category, and `name` for the rest. */
  currencyNames: Record<string, Record<string, string>>;
  /** Names by pattern letter and then by width, and patterns under keys such as `date full` and `skeleton yMd`. */
  dates: Table;
  /** By the code of a language, a script or a region. */
  displayNames: Record<string, string>;
  /** Symbols and patterns under keys such as `latn percent`. Compact patterns are listed by magnitude, from 1,000. */
  numbers: Table;
  relativeTimes: Record<string, { named: Record<string, string>; future: Plurals; past: Plurals }>;
  /** Under keys such as `short meter`. */
  units: Record<string, Plurals>;
  /** By zone or metazone, the standard, daylight and generic names in each width; and the patterns for an offset. */
  zoneNames: Table;
};

export type Common = {
  currencyDigits: Record<string, number>;
  /** By numbering system. */
  digits: Record<string, string>;
  /** `all` that CLDR has, between spaces, and the `languages` whose topics the guest has. */
  locales: { all: string; languages: string[] };
  /** The groups of zones whose names a zone has used. */
  metazones: Record<string, { name: string; from?: number; until?: number }[]>;
  /** By region. */
  weeks: Record<"firstDay" | "minDays" | "weekendStart" | "weekendEnd", Record<string, string>>;
  /** Canonical names, by each name in lower case. */
  zones: Record<string, string>;
};
