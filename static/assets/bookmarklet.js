// The content security policy keeps the bookmarklet from running here, so a click says what to do instead.
import { on } from "./dom.js";
import { toast } from "./toast.js";

on("click", "#bookmarklet", HTMLAnchorElement, (_, event) => {
  event.preventDefault();
  toast("success", "Drag the button to your bookmarks bar, then press it on any page.");
});
