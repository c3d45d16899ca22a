import { find, on } from "./dom.js";
import { toast } from "./toast.js";

/**
 * Browsers refuse the clipboard over plain HTTP, and some do once the key press is long past.
 * @param {string} text
 * @returns {Promise<boolean>} whether the text was copied
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

on("click", "[data-copy]", HTMLElement, async (button) => {
  find(":popover-open", HTMLElement)?.hidePopover();
  if (await copy(button.dataset.copy ?? "")) toast("success", "Copied to the clipboard.");
  else toast("danger", "The browser would not allow copying. Select the text and copy it yourself.");
});
