// What the reader has changed: an unfolded list, and the chart's tab stop.
const readersOwn = ["open", "tabindex"];

/**
 * Makes a node like another by changing it in place, so that focus, hover and selection survive.
 * @param {ChildNode} shown
 * @param {ChildNode} fresh
 */
export function morph(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element) || shown.tagName !== fresh.tagName) {
    shown.replaceWith(fresh);
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (readersOwn.includes(name) || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const [before, after] = [[...shown.childNodes], [...fresh.childNodes]];
  before.forEach((child, i) => (i < after.length ? morph(child, after[i]) : child.remove()));
  shown.append(...after.slice(before.length));
}
