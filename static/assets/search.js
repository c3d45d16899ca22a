// Redraws the list as the search or a filter changes, and keeps both in the URL.
import { fields, on, typeahead } from "./dom.js";

const ask = typeahead();

on("input", "#filters", HTMLFormElement, async (form) => {
  const url = new URL(form.action);
  url.search = String(new URLSearchParams([...fields(form)].filter(([, value]) => value)));
  const results = (await ask(url.href))?.getElementById("results");
  if (!results) return;
  document.getElementById("results")?.replaceWith(results);
  history.replaceState(null, "", url);
});
