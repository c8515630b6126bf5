import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Series } from "./data";
import { element, show } from "./dom";

export const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];

export interface Line {
  label: string;
  values: Series;
  // Lowest and highest, drawn as a band.
  spread?: [Series, Series];
}

// The mean of the points around each, so that the curve is not shifted.
function smoothed(values: Series, reach: number): Series {
  return values.map((value, i) => {
    const width = Math.min(reach, i, values.length - 1 - i);
    const near = values.slice(i - width, i + width + 1).filter((each) => each !== null);
    return value === null ? null : near.reduce((a, b) => a + b) / near.length;
  });
}

function toggle(label: string, title: string, change: (on: boolean) => void): HTMLElement {
  const button = Object.assign(element("button", "", label), { title, ariaPressed: "false" });
  button.onclick = () => {
    button.ariaPressed = String(button.ariaPressed === "false");
    change(button.ariaPressed === "true");
  };
  return button;
}

// Dragging zooms, and the zoom outlasts new data until a double click. uPlot sets labels as text.
export class Plot {
  readonly root: HTMLElement;
  private chart?: uPlot;
  private readonly hidden = new Set<string>();
  private zoom?: [number, number];
  private reach = 0;
  private logarithmic = false;

  constructor(title: string, private readonly xLabel: string, private x: Series, private lines: Line[]) {
    const logarithm = toggle("log", "A logarithmic scale, which leaves out values that are not positive", (on) => {
      this.logarithmic = on;
      this.build();
    });
    const larger = toggle("enlarge", "Across the whole page", (on) => this.root.classList.toggle("large", on));
    this.root = element("figure", "plot", element("figcaption", "", element("b", "", title), logarithm, larger));
    new ResizeObserver(() => requestAnimationFrame(() => (this.chart ? this.chart.setSize(this.size()) : this.build()))).observe(this.root);
  }

  setData(x: Series, lines: Line[]): void {
    [this.x, this.lines] = [x, lines];
    // A redraw would cancel a drag that is under way.
    if (!this.chart?.select.width) this.chart?.setData(this.data());
  }

  smooth(reach: number): void {
    this.reach = reach;
    this.chart?.setData(this.data());
  }

  private size(): { width: number; height: number } {
    return { width: this.root.clientWidth, height: this.root.classList.contains("large") ? 420 : 180 };
  }

  private data(): uPlot.AlignedData {
    const drawn = (values: Series) => smoothed(values, this.reach).map((value) => (this.logarithmic && !(value! > 0) ? null : value));
    return [this.x, ...this.lines.flatMap(({ values, spread }) => [values, ...(spread ?? [])].map(drawn))] as uPlot.AlignedData;
  }

  private build(): void {
    const value = (_: uPlot, number: number | null) => show(number);
    const series: uPlot.Series[] = [{ label: this.xLabel, value }];
    const bands: uPlot.Band[] = [];
    this.lines.forEach(({ label, spread }, i) => {
      const common = { spanGaps: true, points: { show: false }, show: !this.hidden.has(label) };
      const colour = COLOURS[i % COLOURS.length];
      series.push({ ...common, label, stroke: colour, width: 1.5, value });
      if (!spread) return;
      bands.push({ series: [series.length + 1, series.length], fill: `${colour}30` });
      series.push(...spread.map(() => ({ ...common, class: "edge", stroke: "transparent" })));
    });
    const followLine = (chart: uPlot, index: number | null, { show: shown }: uPlot.Series) => {
      if (index === null || shown === undefined || chart.series[index].class === "edge") return;
      this.hidden[shown ? "delete" : "add"](chart.series[index].label as string);
      for (let edge = index + 1; chart.series[edge]?.class === "edge"; ++edge) chart.setSeries(edge, { show: shown });
    };
    const keepZoom = (chart: uPlot) => {
      const { left, width } = chart.select;
      if (width > 0) this.zoom = [chart.posToVal(left, "x"), chart.posToVal(left + width, "x")];
    };
    const axis = { values: (_: uPlot, ticks: (number | null)[]) => ticks.map((tick) => (tick === null ? "" : show(tick))) };
    this.chart?.destroy();
    this.chart = new uPlot({
      ...this.size(), series, bands,
      scales: { x: { time: false, range: (_, min, max) => this.zoom ?? [min, max] }, y: { distr: this.logarithmic ? 3 : 1 } },
      axes: [{ ...axis, size: 28 }, { ...axis, size: 56 }],
      hooks: { setSeries: [followLine], setSelect: [keepZoom] },
    }, this.data(), this.root);
    this.chart.over.addEventListener("dblclick", () => (this.zoom = undefined), { capture: true });
  }
}

export function gallery(plots: Plot[]): HTMLElement {
  return element("div", "plots", ...plots.map((each) => each.root));
}
