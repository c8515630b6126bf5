// Strings only ever become text nodes, so users' text stays text.

export type Child = Node | string;

export function element(tag: string, className: string, ...children: Child[]): HTMLElement {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return element("section", "", element("h2", "", title), ...children);
}

export function note(...children: Child[]): HTMLElement {
  return element("p", "vague", ...children);
}

// It scrolls by itself if it is too wide, so that no word or number is broken.
export function table(header: string[], rows: Child[][]): HTMLElement {
  const row = (tag: string, cells: Child[]) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  return element("div", "scroll", element("table", "", header.length ? row("th", header) : "", ...rows.map((cells) => row("td", cells))));
}

// `share` is from 0 to 1.
export function bar(share: number, className = ""): HTMLElement {
  const filled = element("div", className);
  filled.style.width = `${100 * Math.min(1, share)}%`;
  return element("div", "bar", filled);
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function show(value: unknown): string {
  if (typeof value !== "number") return value == null ? "–" : String(value);
  if (Math.abs(value) >= 1e6) return `${Number((value / 1e6).toPrecision(3))}M`;
  return Math.abs(value) >= 1e4 ? `${Number((value / 1e3).toPrecision(3))}k` : String(Number(value.toPrecision(3)));
}
