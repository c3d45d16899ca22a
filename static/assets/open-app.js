// Tries a link's app, and goes on to its web page if nothing happens. No browser says whether an app is installed.
import { find } from "./dom.js";

const wait = 2000;

const [app, web] = [find("#app", HTMLAnchorElement), find("#web", HTMLAnchorElement)];
if (app && web) {
  const fallback = setTimeout(() => document.hasFocus() && location.replace(web.href), wait);
  // An app that opens takes the focus or hides the page, and so does the browser's question about it.
  for (const name of ["blur", "visibilitychange", "pagehide", "pointerdown", "keydown"]) {
    addEventListener(name, () => clearTimeout(fallback));
  }
  location.assign(app.href);
}
