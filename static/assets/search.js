// Redraws the list as the search or a filter changes, and keeps both in the URL.
import { fields, find, on, typeahead } from "./dom.js";

const ask = typeahead("#results");

/** @param {ParentNode} page */
const workspace = (page) => find("[name=_workspace]", HTMLInputElement, page)?.value;

on("input", "#filters", HTMLFormElement, (form) => {
  const url = new URL(form.action);
  url.search = String(new URLSearchParams([...fields(form)].filter(([, value]) => value)));
  const shown = find("#results", HTMLElement);
  if (!shown) return;
  // Until the answer comes, the list is another filter's, and nothing in it may be selected or deleted.
  shown.inert = true;
  ask(url.href, (results) => {
    if (!form.isConnected) return;
    // Another tab has switched the workspace, so the frame is out of date too.
    if (results && workspace(results.ownerDocument) !== workspace(document)) return location.assign(url);
    for (const part of results?.ownerDocument.querySelectorAll("[data-with-results]") ?? []) {
      document.getElementById(part.id)?.replaceChildren(...part.childNodes);
    }
    document.getElementById("results")?.replaceWith(results ?? failure(url));
    history.replaceState(null, "", url);
  });
});

/**
 * Stands in for the list. Its link opens the page itself, which says what is wrong or asks to sign in.
 * @param {URL} url
 */
function failure(url) {
  const notice = Object.assign(document.createElement("p"), { id: "results", className: "notice danger", role: "alert" });
  const retry = Object.assign(document.createElement("a"), { href: url.href, textContent: "Try again" });
  notice.append("The list could not be loaded.", retry);
  return notice;
}
