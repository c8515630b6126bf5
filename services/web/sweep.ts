import type { Sweep } from "./data";
import { bar, element, section, show, table } from "./dom";
import { CurvePlots, HEADLINE_CURVES, startingWith } from "./learning";
import { follow, liveHeader } from "./live";

export function showSweep(main: HTMLElement, first: Sweep): void {
  const top = element("div", ""), list = element("div", ""), plots = new CurvePlots();
  main.append(top, section("Learning: the mean, and the range over seeds", plots.root), section("Runs", list));
  const showState = ({ name, live, runs }: Sweep) => {
    const done = runs.filter((run) => run.state === "done").length;
    top.replaceChildren(liveHeader(name, live, live.phase === "done", element("p", "", `${done} of ${runs.length} runs are done.`)));
    list.replaceChildren(table(["variant", "seed", "steps", "", "state"],
      runs.map((run) => [run.variant, String(run.seed), show(run.steps), bar(run.steps / run.total_steps), run.state])));
    const groups = [...new Set(runs.map((run) => run.variant))].map((variant) => ({ name: variant, runs: runs.filter((run) => run.variant === variant) }));
    const names = [...HEADLINE_CURVES, ...startingWith("level/", ...runs.map((run) => run.curves))];
    plots.showGroups(groups, names, Math.max(1, ...runs.map((run) => run.steps)));
  };
  showState(first);
  follow(main, showState);
}
