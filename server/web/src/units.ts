import type { Unit } from "selvage-client";

export const UNITS: Record<Unit, { name: string; metres: number }> = {
  mm: { name: "Millimetres", metres: 0.001 },
  cm: { name: "Centimetres", metres: 0.01 },
  m: { name: "Metres", metres: 1 },
  in: { name: "Inches", metres: 0.0254 },
};

export function convert(length: number, from: Unit, to: Unit): number {
  return from === to ? length : (length * UNITS[from].metres) / UNITS[to].metres;
}
