import { find, on } from "./dom.js";

// The server reads dates and cuts days in this zone, unless the user has chosen one. The cookie's
// path keeps it away from short links.
const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const secure = location.protocol === "https:" ? "; Secure" : "";
document.cookie = `terse_zone=${browserZone}; Path=/app; Max-Age=31536000; SameSite=Lax${secure}`;

// The server could not know the zone on a first visit, so the exact time is worded here.
on("pointerover", "time", HTMLTimeElement, (time) => {
  const timeZone = find("#main", HTMLElement)?.dataset.zone || browserZone;
  time.title = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "long", timeStyle: "long", timeZone });
});

on("focusin", "#time_zone", HTMLInputElement, (input) => {
  if (input.list?.options.length) return;
  input.list?.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
});
