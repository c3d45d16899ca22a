// Hands a short link to the system's share sheet, in a browser that has one.
import { find, on } from "./dom.js";

document.documentElement.toggleAttribute("data-shares", "share" in navigator);

on("click", "[data-share]", HTMLElement, (button) => {
  find(":popover-open", HTMLElement)?.hidePopover();
  // Closing the sheet rejects too, and is no failure.
  navigator.share({ url: button.dataset.share }).catch(() => {});
});
