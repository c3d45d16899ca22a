// A chart is one tab stop; the arrow keys move along it.
import { on } from "./dom.js";

on("keydown", ".chart-point", SVGElement, (point, event) => {
  const neighbour = { ArrowLeft: point.previousElementSibling, ArrowRight: point.nextElementSibling }[event.key];
  if (!(neighbour instanceof SVGElement) || !neighbour.matches(".chart-point")) return;
  event.preventDefault();
  point.tabIndex = -1;
  neighbour.tabIndex = 0;
  neighbour.focus();
});
