// Shows the builder in a dialog, or in place of itself, and asks before what was typed into it is lost.
import { find, on } from "./dom.js";
import { keepLateChanges } from "./drafts.js";

const dialog = find("#builder-dialog", HTMLDialogElement);
const unsaved = () => find("#builder[data-unsaved]", HTMLElement);

// Set once a link has been made behind the open dialog.
let stale = false;
// The next of a series of duplicates is likely to differ in the field that was changed last.
let lastChanged = "";

on("input", "#builder input[type=text]:not(#template_name)", HTMLInputElement, (input) => (lastChanged = input.id));

/**
 * @param {HTMLElement} builder
 * @param {URLSearchParams} [body] what the builder on screen had sent, if this is the answer to that
 */
export function showBuilder(builder, body) {
  const shown = find("#builder", HTMLElement);
  const made = builder.querySelector("[data-made]");
  const focused = document.activeElement?.id;
  const open = builder.querySelector("details[open]")?.id ?? shown?.querySelector("details[open]")?.id;
  const scrolled = shown?.querySelector(".builder-fields")?.scrollTop ?? 0;
  const [before, after] = [shown?.querySelector("form"), builder.querySelector("form")];
  const back = shown ? before?.querySelector("[name=back]")?.getAttribute("value") : location.pathname + location.search;
  builder.querySelector("[name=back]")?.setAttribute("value", back ?? "");
  if (shown) {
    shown.replaceWith(builder);
    if (body && before && after && !made) keepLateChanges(before, after, body);
  } else {
    // What came from the paste box is still there.
    builder.removeAttribute("data-unsaved");
    dialog?.replaceChildren(builder);
    dialog?.showModal();
  }
  stale ||= Boolean(made);
  if (open) document.getElementById(open)?.toggleAttribute("open", true);
  builder.querySelector(".builder-fields")?.scrollTo({ top: made ? 0 : scrolled });
  const wanted = made ? lastChanged : shown && focused;
  const again = wanted ? builder.querySelector(`#${CSS.escape(wanted)}`) : null;
  if (made) again?.closest("details")?.toggleAttribute("open", true);
  const first = builder.querySelector("details[open] input") ?? builder.querySelector("#address");
  const next = builder.querySelector("[aria-invalid=true], .conflict") ?? again ?? first;
  if (next instanceof HTMLElement) next.focus();
  if (made && next instanceof HTMLInputElement) next.select();
  builder.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
}

/** Closes the builder once it is saved. */
export function closeBuilder() {
  stale = false;
  unsaved()?.removeAttribute("data-unsaved");
  dialog?.close();
  dialog?.replaceChildren();
}

const mayClose = () => !unsaved() || confirm("Discard what you have changed?");

// A file picker that is closed sends one too.
dialog?.addEventListener("cancel", (event) => event.target === dialog && !mayClose() && event.preventDefault());

// A browser lets a page refuse only one Escape in a row, so the key never gets that far.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !dialog?.open || document.querySelector("#ask[open]")) return;
  event.preventDefault();
  if (mayClose()) dialog.close();
});

dialog?.addEventListener("close", () => {
  if (dialog.open) return;
  dialog.replaceChildren();
  if (stale) location.assign("/app/links");
});

window.addEventListener("beforeunload", (event) => {
  if (unsaved()) event.preventDefault();
});
