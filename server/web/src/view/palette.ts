import { Color } from "three";
import type { FabricName } from "../state.ts";

const PIECE_COLOURS = [
  "#e9d3b4",
  "#bcd3cd",
  "#c8cde4",
  "#e8c6c0",
  "#d3d9b2",
  "#dcc8dd",
  "#b9d5e6",
  "#efe0a6",
  "#cfcac2",
];

export const FABRIC_COLOURS: Record<FabricName, string> = {
  cotton: "#3f948c",
  jersey: "#d9785f",
  silk: "#c9a0c0",
  wool: "#9a8a6c",
  denim: "#4a6c9b",
};

/** A colour of the style sheet, so that lines match their tags. */
export function themeColour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export function pieceColour(index: number): string {
  return PIECE_COLOURS[index % PIECE_COLOURS.length];
}

/** Gives the legend's colour for a tightness from 0 to 1. */
export function tightnessRamp(): (tightness: number) => Color {
  const stops = ["loose", "touching", "snug", "tight"].map((name) => new Color(themeColour(name)));
  return (tightness) => {
    const place = tightness * (stops.length - 1);
    const below = Math.min(Math.floor(place), stops.length - 2);
    return stops[below].clone().lerp(stops[below + 1], place - below);
  };
}
