// Shows a waiting domain as verified once the server has found its record.
import { find, parse } from "./dom.js";
import { morph } from "./morph.js";

const pollEvery = 5000;

setInterval(async () => {
  const status = find("#domain-status[data-waiting]", HTMLElement);
  if (!status || document.hidden) return;
  const page = await fetch(location.pathname, { redirect: "error" }).then(parse).catch(() => undefined);
  const verified = page?.querySelector("#domain-status:not([data-waiting])");
  if (!verified || !status.isConnected) return;
  morph(status, verified);
  document.getElementById("check-domain")?.remove();
}, pollEvery);
