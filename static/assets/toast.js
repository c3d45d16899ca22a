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
  find("#toasts", HTMLElement)?.replaceChildren(message);
}

on("animationend", ".toast", HTMLElement, (message) => message.remove());
