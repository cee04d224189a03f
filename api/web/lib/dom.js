/**
 * Views are plain functions that describe elements with `h`; `render` makes the document agree.
 * A string only ever becomes a text node or an attribute, so no name can turn into markup.
 */

const SVG = "http://www.w3.org/2000/svg";

export class View {
  /** @param {string} selector @param {Props} props @param {(View | string)[]} children */
  constructor(selector, props, children) {
    const [tag, ...classes] = selector.split(".");
    const switched = Object.keys(props.class ?? {}).filter((name) => props.class[name]);
    this.tag = tag || "div";
    this.identity = `${selector}#${props.key ?? ""}`;
    /** @type {Props} */
    this.props = { ...props, class: [...classes, ...switched].join(" ") || null };
    this.children = children;
  }
}

/**
 * `h("button.primary", { onclick }, "Roll")`. Props are attributes, except for `on…` handlers,
 * `.name` properties, `class` (names to booleans), `style` (properties to values), `key` (which
 * tells siblings apart) and `mounted` (called with the new element).
 * @param {string} selector A tag and classes.
 * @param {Props | Child} [first]
 * @param {...Child} rest
 */
export function h(selector, first, ...rest) {
  return first?.constructor === Object
    ? new View(selector, /** @type {Props} */ (first), flatten(rest))
    : new View(selector, {}, flatten([/** @type {Child} */ (first), rest]));
}

/** @type {(children: Child[]) => (View | string)[]} */
const flatten = (children) =>
  children.flatMap((child) => {
    if (Array.isArray(child)) return flatten(child);
    if (child == null || typeof child === "boolean" || child === "") return [];
    return [child instanceof View ? child : String(child)];
  });

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();

/**
 * Elements that stay are not moved or rebuilt, so they keep their focus and what was typed.
 * @param {Element} parent
 * @param {...Child} children
 */
export function render(parent, ...children) {
  const views = flatten(children);
  const spare = Map.groupBy(parent.childNodes, (node) => shown.get(node)?.identity);
  const kept = views.map((view) =>
    spare.get(view instanceof View ? view.identity : undefined)?.shift(),
  );
  for (const node of [...spare.values()].flat()) node.remove();

  let place = parent.firstChild;
  for (const [index, view] of views.entries()) {
    const node = kept[index] ?? create(view, parent);
    if (node === place) place = node.nextSibling;
    else parent.insertBefore(node, place);
    if (view instanceof View) update(/** @type {HTMLElement} */ (node), view);
    else if (node.nodeValue !== view) node.nodeValue = view;
  }
}

/** @type {(view: View | string, parent: Element) => ChildNode} */
function create(view, parent) {
  if (typeof view === "string") return document.createTextNode(view);
  return view.tag === "svg" || parent.namespaceURI === SVG
    ? document.createElementNS(SVG, view.tag)
    : document.createElement(view.tag);
}

/** @type {(element: HTMLElement, view: View) => void} */
function update(element, view) {
  const before = shown.get(element);
  if (before === view) return;
  shown.set(element, view);
  for (const name of Object.keys({ ...before?.props, ...view.props })) {
    if (view.props[name] !== before?.props[name]) setProp(element, name, view.props[name]);
  }
  render(element, view.children);
  if (!before && view.props.mounted) view.props.mounted(element);
}

/** @type {(element: HTMLElement, name: string, value: any) => void} */
function setProp(element, name, value) {
  if (name === "key" || name === "mounted") return;
  if (name.startsWith("on")) Reflect.set(element, name, value || null);
  else if (name.startsWith(".")) Reflect.set(element, name.slice(1), value);
  else if (name === "style") {
    for (const property in value) element.style.setProperty(property, value[property]);
  } else if (typeof value === "boolean" && !name.startsWith("aria-")) {
    element.toggleAttribute(name, value);
  } else if (value == null) element.removeAttribute(name);
  else element.setAttribute(name, value);
}
