// Single-key shortcuts, and pasting a URL anywhere.
import { find, on } from "./dom.js";
import { selectAll } from "./selection.js";

// WCAG 2.1.4: shortcuts on a plain letter can be turned off, since speech input trips them.
const optOut = "terse-no-letter-keys";
const handover = "terse-pasted";

/** @param {Event} event */
const busy = (event) =>
  document.querySelector("dialog[open], :popover-open") ||
  (event.target instanceof Element && event.target.matches("input:not([type=checkbox]), select, textarea"));

/**
 * Focuses a field of the links page, going there first if need be.
 * @param {string} id
 */
function goTo(id) {
  const field = find(`#filters #${id}, #create #${id}`, HTMLInputElement);
  if (field) field.focus();
  else if (location.pathname !== "/app/links") location.assign(`/app/links#${id}`);
}

/** @type {Record<string, (() => void) | undefined>} */
const shortcuts = {
  c: () => goTo("long_url"),
  "/": () => goTo("q"),
  "?": () => find("#keys", HTMLDialogElement)?.showModal(),
};

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target instanceof HTMLElement && event.target.matches("#q, #long_url")) {
    event.target.blur();
  }
  if (busy(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") selectAll(false);
  const shortcut = shortcuts[event.key];
  if (!shortcut || localStorage.getItem(optOut)) return;
  event.preventDefault();
  shortcut();
});

document.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text").trim() ?? "";
  if (busy(event) || !/^(https?:\/\/.+|[^\s/@]+\.[^\s/@]+(\/.*)?)$/i.test(text)) return;
  event.preventDefault();
  sessionStorage.setItem(handover, text);
  goTo("long_url");
  fillPasted();
});

function fillPasted() {
  const box = find("#create #long_url", HTMLInputElement);
  const text = sessionStorage.getItem(handover);
  if (!box || !text) return;
  sessionStorage.removeItem(handover);
  box.value = text;
}

fillPasted();

find("#letter-keys", HTMLInputElement)?.toggleAttribute("checked", !localStorage.getItem(optOut));
on("change", "#letter-keys", HTMLInputElement, (box) => localStorage.setItem(optOut, box.checked ? "" : "yes"));
