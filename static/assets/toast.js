import { find, on } from "./dom.js";

/**
 * @param {"success" | "danger"} tone
 * @param {string} text
 */
export function toast(tone, text) {
  const template = find(`#toast-${tone}`, HTMLTemplateElement);
  if (!template) return;
  const message = document.importNode(template.content, true);
  message.querySelector("span")?.append(text);
  region()?.replaceChildren(message);
}

/** An open dialog covers the page's own region, and hides it from screen readers, so it gets one of its own. */
function region() {
  const dialog = document.activeElement?.closest("dialog[open]") ?? document.querySelector("dialog[open]");
  if (!dialog) return find("#toasts", HTMLElement);
  dialog.querySelector(":scope > .toasts")?.remove();
  const own = Object.assign(document.createElement("div"), { className: "toasts", role: "alert" });
  dialog.addEventListener("close", () => own.remove(), { once: true });
  return dialog.appendChild(own);
}

on("animationend", ".toast", HTMLElement, (message) => message.remove());
