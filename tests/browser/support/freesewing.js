// FreeSewing's T-shirt, Teagan, drafted by its own packages.

// They need this as they load, and Debian 12's Node 18 lacks it.
if (!Array.prototype.toSorted) {
  Object.defineProperty(Array.prototype, "toSorted", {
    value(compare) {
      return [...this].sort(compare);
    },
  });
}
const { cisMaleAdult36, cisMaleAdult38 } = await import("@freesewing/models");
const { themePlugin } = await import("@freesewing/plugin-theme");
const { Teagan } = await import("@freesewing/teagan");

const MEASUREMENTS = { 36: cisMaleAdult36, 38: cisMaleAdult38 };

// Gives the SVG file for a neck of 36 or 38 cm.
export function draftTeagan(size) {
  return new Teagan({ measurements: MEASUREMENTS[size] }).use(themePlugin).draft().render();
}
