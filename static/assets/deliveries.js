// Redraws a webhook's log while a delivery in it has yet to be tried, so that a test shows its outcome.
import { find, parse } from "./dom.js";
import { morph } from "./morph.js";

const pollEvery = 1000;

async function poll() {
  const log = find("#deliveries[data-waiting]", HTMLElement);
  if (log && !document.hidden) {
    // A failure leaves the log as it is, for the next round.
    const page = await fetch(location.href, { redirect: "error" }).then(parse).catch(() => undefined);
    const fresh = page?.getElementById(log.id);
    if (fresh) morph(log, fresh);
  }
  setTimeout(poll, pollEvery);
}

setTimeout(poll, pollEvery);
