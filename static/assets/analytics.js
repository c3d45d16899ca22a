// Changes an analytics page's range or filters in place, so that the scroll and the focus stay.
import { fields, find, on, parse } from "./dom.js";

let pending = new AbortController();

// A country on the map is an SVG link, which is no HTMLAnchorElement.
on("click", "#analytics a[data-view]", Element, (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(new URL(link.getAttribute("href") ?? "", location.href).href, link.getAttribute("data-view") ?? "");
});

on("submit", "#analytics form[data-leads-to]", HTMLFormElement, (form, event) => {
  event.preventDefault();
  const filled = [...fields(form)].filter(([, value]) => value !== "");
  go(`${form.action}?${new URLSearchParams(filled)}`, form.dataset.leadsTo ?? "");
});

/**
 * @param {string} href
 * @param {string} view the data-view to focus afterwards
 */
async function go(href, view) {
  if (!(await show(href))) return;
  if (href !== location.href) history.pushState(null, "", href);
  focusView(view);
}

on("click", "#exports a", HTMLElement, () => find("#exports", HTMLElement)?.hidePopover());

window.addEventListener("popstate", () => {
  const shown = find("#analytics", HTMLElement)?.dataset.href;
  if (shown && shown !== location.pathname + location.search) show(location.href);
});

/**
 * Focuses the link with this data-view, or the report if that link is gone.
 * @param {string} view
 */
export function focusView(view) {
  const selector = `[data-view="${CSS.escape(view)}"]`;
  const link = find(selector, HTMLElement) ?? find(selector, SVGElement);
  (link?.checkVisibility() ? link : find("#analytics", HTMLElement))?.focus({ preventScroll: true });
}

/**
 * Names the page's workspace in an address, so that the server refuses it once another tab has switched.
 * @param {string} href
 */
export function inWorkspace(href) {
  const url = new URL(href, location.href);
  const workspace = find("#analytics", HTMLElement)?.dataset.workspace;
  if (workspace) url.searchParams.set("_workspace", workspace);
  return url;
}

/**
 * Anything but a report, such as the sign-in page, is left to the browser to open.
 * @param {string} href
 */
const show = (href) => replaceReport(href, () => location.assign(href));

/**
 * A newer call cancels an older one.
 * @param {string} href
 * @param {() => void} [otherwise] runs if the answer holds no report
 * @returns {Promise<boolean>} whether the report was replaced
 */
export async function replaceReport(href, otherwise) {
  pending.abort();
  pending = new AbortController();
  const { signal } = pending;
  find("#analytics", HTMLElement)?.setAttribute("aria-busy", "true");
  const page = await fetch(inWorkspace(href), { signal }).then(parse).catch(() => undefined);
  if (signal.aborted) return false;
  const [shown, fresh] = [find("#analytics", HTMLElement), page?.getElementById("analytics")];
  shown?.removeAttribute("aria-busy");
  if (fresh) shown?.replaceWith(fresh);
  else otherwise?.();
  return Boolean(fresh);
}
