import type { Unit } from "selvage-client";

const LENGTH = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
} as Intl.NumberFormatOptions);

export function formatLength(length: number, unit?: Unit): string {
  const isPlain = length === 0 || (length >= 1e-4 && length < 1e7);
  const number = isPlain ? LENGTH.format(length) : length.toExponential(2);
  return unit ? `${number} ${unit}` : number;
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** “A”, “B”, “C” and 2 more. */
export function listOf(names: string[]): string {
  const shown = names.length > 4 ? 3 : 4;
  const quoted = names.slice(0, shown).map((name) => `“${name}”`);
  const rest = names.length > shown ? [`${names.length - shown} more`] : [];
  return new Intl.ListFormat("en-GB").format([...quoted, ...rest]);
}
