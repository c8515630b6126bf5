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

export function table(header: string[], rows: Child[][]): HTMLElement {
  const row = (tag: string, cells: Child[]) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  return element("table", "", row("th", header), ...rows.map((cells) => row("td", cells)));
}

export function show(value: unknown): string {
  if (typeof value !== "number") return value == null ? "–" : String(value);
  if (Math.abs(value) >= 1e6) return `${Number((value / 1e6).toPrecision(3))}M`;
  return Math.abs(value) >= 1e4 ? `${Number((value / 1e3).toPrecision(3))}k` : String(Number(value.toPrecision(3)));
}
