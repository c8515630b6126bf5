// Curves over a run's steps, for one run or for groups of seeds.
import type { Curves, Series } from "./data";
import { bar, element, note, percent, section, show, table } from "./dom";
import { plainName } from "./names";
import { type Line, Plot } from "./plots";

export const HEADLINE_CURVES = ["reward", "tracking", "episode_length_s"];
const POINTS = 100;

export function startingWith(prefix: string, ...all: Curves[]): string[] {
  return [...new Set(all.flatMap(Object.keys))].filter((name) => name.startsWith(prefix));
}

function mean(values: Series): number | null {
  const numbers = values.filter((value) => value !== null);
  return numbers.length ? numbers.reduce((a, b) => a + b) / numbers.length : null;
}

// Plots that one slider smooths. A plot is added when its name first has data.
export class CurvePlots {
  private readonly plots = new Map<string, Plot>();
  private readonly gallery = element("div", "plots");
  private readonly slider = Object.assign(document.createElement("input"), { type: "range", min: "0", max: "20", value: "0" });
  readonly root = element("div", "", element("div", "controls", element("label", "", "Smoothing ", this.slider),
    note("Drag across a plot to zoom, and double-click to zoom out.")), this.gallery);

  constructor() {
    this.slider.oninput = () => this.plots.forEach((plot) => plot.smooth(this.slider.valueAsNumber));
  }

  showRun(curves: Curves, names: string[]): void {
    for (const name of curves.steps ? names : []) this.set(name, curves.steps, [{ label: "value", values: curves[name] }]);
  }

  // Each group's mean, and its range over seeds. Runs are averaged over equal spans of steps, so that any batch sizes line up.
  showGroups(groups: { name: string; runs: { curves: Curves }[] }[], names: string[], lastStep: number): void {
    const resampled = (curves: Curves, name: string) => {
      const spans: Series[] = Array.from({ length: POINTS }, () => []);
      curves[name]?.forEach((value, i) => spans[Math.min(POINTS - 1, Math.floor((POINTS * curves.steps[i]!) / lastStep))].push(value));
      return spans.map(mean);
    };
    const x = Array.from({ length: POINTS }, (_, i) => (lastStep * (i + 0.5)) / POINTS);
    for (const name of names) {
      this.set(name, x, groups.map((group) => {
        const runs = group.runs.map((run) => resampled(run.curves, name));
        const over = (combine: (values: number[]) => number | null): Series =>
          x.map((_, i) => runs.map((run) => run[i]).filter((value) => value !== null)).map((values) => (values.length ? combine(values) : null));
        return { label: group.name, values: over(mean), spread: [over((v) => Math.min(...v)), over((v) => Math.max(...v))] };
      }));
    }
  }

  private set(name: string, x: Series, lines: Line[]): void {
    if (this.plots.has(name)) return this.plots.get(name)!.setData(x, lines);
    const plot = new Plot(plainName(name), "steps", x, lines);
    plot.smooth(this.slider.valueAsNumber);
    this.plots.set(name, plot);
    this.gallery.append(plot.root);
  }
}

// The terms by size, over the last twentieth of the run.
function shares(curves: Curves): HTMLElement {
  const late = (name: string) => mean(curves[name].slice(-Math.ceil(curves[name].length / 20))) ?? 0;
  const terms = startingWith("reward/", curves).map((name) => [name.slice("reward/".length), late(name)] as const);
  terms.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
  const all = terms.reduce((sum, [, value]) => sum + Math.abs(value), 0) || 1;
  const rows = terms.map(([name, value]) =>
    [name, show(value), percent(Math.abs(value) / all), bar(Math.abs(value / terms[0][1]) || 0, value < 0 ? "bad" : "good")]);
  return element("div", "shares", table(["term", "per second", "share", ""], rows));
}

// What one run's page says about its learning.
export class Learning {
  private readonly main = new CurvePlots();
  private readonly terms = new CurvePlots();
  private readonly shares = element("div", "");
  private readonly absent = note("There are no curves until the first update is done.");
  readonly curves = section("Learning", this.absent, this.main.root);
  readonly reward = section("What the reward is made of", note("Rewards are green and penalties are orange. These are the newest steps."), this.shares);
  readonly details = element("details", "", element("summary", "", "Each reward term over the run"), this.terms.root);

  show(curves: Curves): void {
    this.absent.hidden = Boolean(curves.steps);
    this.main.showRun(curves, [...HEADLINE_CURVES, ...startingWith("level/", curves), "action_std", "kl", "value_loss"]);
    this.terms.showRun(curves, startingWith("reward/", curves));
    this.shares.replaceChildren(shares(curves));
  }
}
