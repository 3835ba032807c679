// Keeps the document in step with a description of it. Text only ever becomes a text node or an attribute's value, and
// elements are changed in place, so that focus, selection and animations outlast a refresh.

const SVG = 'http://www.w3.org/2000/svg';
const keys = new WeakMap();

/** Describes an element. The attribute `key` tells it from its siblings; false and null are left out. */
export function h(tag, { key, ...attributes }, ...children) {
  return { tag, key, attributes, children };
}

export function render(parent, ...children) {
  const focused = document.activeElement;
  fill(parent, children);
  // A browser takes the focus from an element that moves.
  if (focused !== document.activeElement && focused.isConnected) {
    focused.focus({ preventScroll: true });
  }
}

function fill(parent, children) {
  const old = new Map([...parent.childNodes].map(node => [keys.get(node), node]));
  const nodes = children.flat(Infinity).flatMap((child, place) => {
    if (child === null || child === undefined || child === false) {
      return [];
    }
    const key = `${child.tag} ${child.key ?? place}`;
    const node = old.get(key) ?? create(child, parent);
    old.delete(key);
    keys.set(node, key);
    update(node, child);
    return [node];
  });
  old.forEach(node => node.remove());
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) {
      next = next.nextSibling;
    } else {
      parent.insertBefore(node, next);
    }
  }
}

function create({ tag }, parent) {
  if (!tag) {
    return document.createTextNode('');
  }
  return document.createElementNS(tag === 'svg' ? SVG : parent.namespaceURI, tag);
}

function update(node, child) {
  if (!child.tag) {
    const text = visible(String(child));
    if (node.data !== text) {
      node.data = text;
    }
    return;
  }
  const wanted = new Map(Object.entries(child.attributes).filter(([, value]) => (value ?? false) !== false));
  node.getAttributeNames().filter(name => !wanted.has(name)).forEach(name => node.removeAttribute(name));
  wanted.forEach((value, name) => {
    if (node.getAttribute(name) !== String(value)) {
      node.setAttribute(name, value);
    }
  });
  fill(node, child.children);
}

/** As on the console, a name cannot hide a part of itself, or turn its neighbours around. */
function visible(text) {
  const escape = unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, hidden => hidden.split('').map(escape).join(''));
}
