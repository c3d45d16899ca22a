// The script of a shared statistics page. It sets no cookie, so the reader's zone goes in the address.
import "./analytics.js";
import "./chart.js";

const address = new URL(location.href);
if (!address.searchParams.has("tz")) {
  address.searchParams.set("tz", Intl.DateTimeFormat().resolvedOptions().timeZone);
  // Asking first keeps the page in UTC if the server does not know the zone.
  fetch(address).then((response) => response.ok && location.replace(address));
}
