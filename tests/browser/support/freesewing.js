// FreeSewing's T-shirt, Teagan, drafted by its own packages.
import { cisMaleAdult36, cisMaleAdult38 } from "@freesewing/models";
import { themePlugin } from "@freesewing/plugin-theme";
import { Teagan } from "@freesewing/teagan";

const MEASUREMENTS = { 36: cisMaleAdult36, 38: cisMaleAdult38 };

// Gives the SVG file for a neck of 36 or 38 cm.
export function draftTeagan(size) {
  return new Teagan({ measurements: MEASUREMENTS[size] }).use(themePlugin).draft().render();
}
