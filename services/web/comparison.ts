import type { Comparison, Curves, Series } from "./data";
import { element, section, show, table } from "./dom";
import { gallery, HEADLINE_CURVES, type Line, plot } from "./plots";

const POINTS = 100;

// A run's mean in each of POINTS equal spans of steps, so that runs of any batch size line up.
function resample(curves: Curves, name: string, lastStep: number): Series {
  const spans: number[][] = Array.from({ length: POINTS }, () => []);
  curves[name]?.forEach((value, i) => {
    if (value !== null) spans[Math.min(POINTS - 1, Math.floor((POINTS * curves.steps[i]!) / lastStep))].push(value);
  });
  return spans.map(mean);
}

function mean(values: number[]): number | null {
  return values.length ? values.reduce((a, b) => a + b) / values.length : null;
}

function line(group: Comparison["groups"][number], name: string, lastStep: number): Line {
  const runs = group.runs.map((run) => resample(run.curves, name, lastStep));
  const over = (combine: (values: number[]) => number | null): Series =>
    runs[0].map((_, i) => {
      const values = runs.map((run) => run[i]).filter((value) => value !== null);
      return values.length ? combine(values) : null;
    });
  return { label: group.name, values: over(mean), spread: [over((v) => Math.min(...v)), over((v) => Math.max(...v))] };
}

export function showComparison(main: HTMLElement, { groups, differences, conditions }: Comparison): void {
  const all = groups.flatMap((group) => group.runs.map((run) => run.curves));
  const lastStep = Math.max(1, ...all.map((curves) => curves.steps?.at(-1) ?? 0));
  const x = Array.from({ length: POINTS }, (_, i) => (lastStep * (i + 0.5)) / POINTS);
  const columns = [...new Set(all.flatMap(Object.keys))];
  const names = [...HEADLINE_CURVES, ...["level/", "reward/"].flatMap((prefix) => columns.filter((name) => name.startsWith(prefix)))];
  const results = groups.map(({ name, runs, measures }) => [name, show(runs.length), ...Object.values(measures).map((spread) => spread?.map(show).join(" ± ") ?? show(null))]);
  main.append(
    element("header", "", element("h1", "", "Comparison"), element("p", "", `The walk test${conditions ? `, with ${conditions}` : ""}. Where there are several seeds, their mean ± standard deviation.`)),
    section("Final measures", table(["runs", "seeds", ...Object.keys(groups[0].measures)], results)),
    section("Settings that differ", table(["", ...groups.map((group) => group.name)], Object.entries(differences).map(([key, values]) => [key, ...values]))),
    columns.length ? section("Learning: mean, and range over seeds", gallery(names.map((name) => plot(name, "steps", x, groups.map((group) => line(group, name, lastStep)))))) : "",
  );
}
