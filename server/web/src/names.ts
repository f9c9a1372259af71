// A seam's number is part of its stored name, as in "seam 3" or "3: left side". The two therefore
// cannot drift apart, in any browser or saved file.

import { state } from "./state.ts";

const TITLED = /^(\d+): (.+)$/;
const UNTITLED = /\b(\d+)$/;

export function seamNumber(name: string): number | undefined {
  const found = TITLED.exec(name) ?? UNTITLED.exec(name);
  return found ? Number(found[1]) : undefined;
}

export function seamTag(name: string): string {
  return String(seamNumber(name) ?? [...name][0].toUpperCase());
}

export function seamTitle(name: string): string {
  return TITLED.exec(name)?.[2] ?? name;
}

export function seamName(number: number, title?: string): string {
  return title ? `${number}: ${title}` : `seam ${number}`;
}

export function nextSeamNumber(): number {
  return Math.max(0, ...[...state.seams.keys()].map((name) => seamNumber(name) ?? 0)) + 1;
}

/** The first of "stem 1", "stem 2"… that is free, counting on from `first`. */
export function numberedName(stem: string, taken: Map<string, unknown>, first = 1): string {
  let number = first;
  while (taken.has(`${stem} ${number}`)) {
    number++;
  }
  return `${stem} ${number}`;
}

export function byName([a]: [string, unknown], [b]: [string, unknown]): number {
  return a.localeCompare(b, "en", { numeric: true });
}

export function bySeamNumber(a: [string, unknown], b: [string, unknown]): number {
  return (seamNumber(a[0]) ?? 0) - (seamNumber(b[0]) ?? 0) || byName(a, b);
}

/** A file's name without its ending, and short enough for the name of a piece. */
export function stemOf(fileName: string): string {
  const stem = fileName.replace(/\.\w+$/, "").replace(/[\p{Cc}\p{Cs}]/gu, " ");
  const fits = new TextEncoder().encode(stem).length <= 112;
  const short = (fits ? stem : [...stem].slice(0, 28).join("")).trim();
  return /^\.{0,2}$/.test(short) ? "piece" : short;
}
