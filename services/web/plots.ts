import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Curves, Series } from "./data";
import { element, show } from "./dom";

const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"];

export interface Line {
  label: string;
  values: Series;
  // Lowest and highest, drawn as a band.
  spread?: [Series, Series];
}

// uPlot sets titles and labels as text.
export function plot(title: string, xLabel: string, x: Series, lines: Line[]): uPlot {
  const series: uPlot.Series[] = [{ label: xLabel }];
  const data: Series[] = [x];
  const bands: uPlot.Band[] = [];
  lines.forEach(({ label, values, spread }, i) => {
    const colour = COLOURS[i % COLOURS.length];
    series.push({ label, stroke: colour, width: 1.5, spanGaps: true, points: { show: false } });
    data.push(values);
    if (!spread) return;
    const edge = { class: "edge", stroke: "transparent", spanGaps: true, points: { show: false } };
    bands.push({ series: [series.length + 1, series.length], fill: `${colour}30` });
    series.push({ ...edge }, { ...edge });
    data.push(...spread);
  });
  const axis = { values: (_: uPlot, ticks: number[]) => ticks.map(show) };
  const options: uPlot.Options = {
    title, width: 350, height: 190, series, bands,
    scales: { x: { time: false } },
    axes: [{ ...axis, label: xLabel, size: 30, labelSize: 16 }, { ...axis, size: 58 }],
    legend: { show: lines.length > 1, live: false },
  };
  return new uPlot(options, data as uPlot.AlignedData, element("div", ""));
}

export function gallery(plots: uPlot[]): HTMLElement {
  return element("div", "gallery", ...plots.map((each) => each.root));
}

export const HEADLINE_CURVES = ["reward", "tracking", "episode_length_s"];

// Returns the plots of these columns, and a function that gives them new data.
export function curvePlots(curves: Curves, names: string[]): [HTMLElement, (fresh: Curves) => void] {
  const plots = names.map((name) => plot(name.replace("reward/", ""), "steps", curves.steps, [{ label: name, values: curves[name] }]));
  const update = (fresh: Curves) => plots.forEach((each, i) => each.setData([fresh.steps, fresh[names[i]]] as uPlot.AlignedData));
  return [gallery(plots), update];
}
