/**
 * Listens on the document, so that handlers outlive the parts of the page that are swapped.
 * @template {keyof DocumentEventMap} Name
 * @template {Element} Target
 * @param {Name} name
 * @param {string} selector
 * @param {new () => Target} type
 * @param {(target: Target, event: DocumentEventMap[Name]) => unknown} handle
 */
export function on(name, selector, type, handle) {
  document.addEventListener(name, (event) => {
    const target = event.target instanceof Element && event.target.closest(selector);
    if (target instanceof type) handle(target, event);
  });
}

/**
 * @template {Element} Found
 * @param {string} selector
 * @param {new () => Found} type
 * @param {ParentNode} [root]
 * @returns {Found | undefined}
 */
export function find(selector, type, root = document) {
  const found = root.querySelector(selector);
  return found instanceof type ? found : undefined;
}

/** @param {Response} response */
export async function parse(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * The fields that a form would send.
 * @param {HTMLFormElement} form
 */
export function fields(form) {
  return new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
}

/**
 * Makes a function that fetches a page once typing pauses. A newer call cancels an older one, so
 * answers never arrive out of order. It gives nothing if it was cancelled, failed or was sent to sign in.
 * A form that is drawn again with its errors is an answer like any other.
 * @returns {(url: string) => Promise<Document | undefined>}
 */
export function typeahead() {
  let pending = new AbortController();
  return async (url) => {
    pending.abort();
    pending = new AbortController();
    const { signal } = pending;
    await new Promise((resolve) => setTimeout(resolve, 180));
    try {
      const response = await fetch(url, { signal, redirect: "error" });
      return response.ok || response.status === 422 ? await parse(response) : undefined;
    } catch {
      return undefined;
    }
  };
}
