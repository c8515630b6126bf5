import type { Curves, GridCell, RobotAnimation, Run, Test } from "./data";
import { element, section, show, table } from "./dom";
import { curvePlots, gallery, HEADLINE_CURVES, plot } from "./plots";
import { player } from "./animation";

function verdict(run: Run): HTMLElement {
  const { test, state } = run;
  const walks = test ? test.walks : state.seconds_to_walk !== null;
  const words = test ? (walks ? "Walks" : `Does not walk: ${test.gait}`) : walks ? "Training: it walks" : "Training: not walking yet";
  const first = state.seconds_to_walk === null ? "" : `; first walked after ${show(state.seconds_to_walk)} s`;
  return element("header", walks ? "good" : "bad", element("h1", "", `${run.name}: ${words}`),
    ...(test?.failures ?? []).map((failure) => element("p", "", failure)),
    element("p", "", `${show(state.steps)} steps${first}`), element("code", "", state.command));
}

function progress(run: Run): HTMLElement {
  const curricula = Object.entries(run.state.curricula).map(([name, c]) => [name, show(c.level), `${c.stage} of ${c.stages}`, c.waits_for || "–"]);
  const actors = run.actors?.map((actor) => [actor.name, show(actor.threads), show(actor.results)]);
  return element("div", "gallery", curricula.length ? table(["curriculum", "level", "stage", "held back by"], curricula) : "",
    actors ? table(["actor", "threads", "results"], actors) : "");
}

function measures(test: Test): HTMLElement {
  const rows = Object.entries(test).flatMap(([name, value]) => {
    if (typeof value === "number" || value === null) return [[name, show(value)]];
    return name === "contact_time_s" || name === "duty_factor" ? [[name, Object.values(value as object).map(show).join(", ")]] : [];
  });
  const half = Math.ceil(rows.length / 2);
  const pushes = Object.entries(test.recovery ?? {}).map(([way, r]) => [way, show(r.largest_push_m_s), show(r.recovery_s)]);
  const modes = Object.entries(test.modes ?? {}).map(([name, mode]) => [name, show(mode.success), show(mode.landing_error_m)]);
  const bands = Object.entries(test.bands ?? {}).map(([name, band]) =>
    [name, band.gait, ...[band.upright, band.speed_error_m_s, band.yaw_rate_error_rad_s, band.clearance_m, band.jitter_nm].map(show)]);
  const byBand = table(["commands", "gait", "upright", "speed error, m/s", "yaw-rate error, rad/s", "clearance, m", "jitter, N m"], bands);
  const tables = element("div", "gallery", modes.length ? table(["mode", "success", "landing error, m"], modes) : "",
    table(["measure", ""], rows.slice(0, half)), table(["measure", ""], rows.slice(half)),
    table(["joint", "power, W"], Object.entries(test.joint_power_w).map(([name, power]) => [name, show(power)])),
    pushes.length ? table(["push", "largest survived, m/s", "recovery from 0.5 m/s, s"], pushes) : "");
  return element("div", "", bands.length ? byBand : "", tables);
}

function heatMap(grid: Record<string, GridCell[]>): HTMLElement {
  const percent = (share: number) => Math.round(100 * share);
  const cell = ({ value, trained, upright, interval }: GridCell) => {
    const box = element("div", trained ? "cell trained" : "cell", element("small", "", show(value)),
      element("b", "", `${percent(upright)}%`), element("small", "", `${percent(interval[0])}–${percent(interval[1])}`));
    box.style.background = `color-mix(in oklab, #7fc4ea ${percent(upright)}%, #f2a06b)`;
    return box;
  };
  return element("div", "heat", table([], Object.entries(grid).map(([axis, cells]) => [axis, ...cells.map(cell)])),
    element("p", "", "Episodes that stay up, with a 95% interval. Framed cells are inside the trained range."));
}

function cycle(test: Test): HTMLElement {
  const draw = (title: string, curves: [string, Curves[string]][]) =>
    plot(title, "% of cycle from left touchdown", curves[0][1].map((_, i, all) => (100 * (i + 0.5)) / all.length), curves.map(([label, values]) => ({ label, values })));
  const forces = Object.entries(test.ground_force_over_cycle_n);
  if (!forces.length) return element("p", "", "There is no gait cycle.");
  return gallery([draw("ground force, N", forces), ...Object.entries(test.torque_over_cycle_nm).map((joint) => draw(`${joint[0]}, N m`, [joint]))]);
}

function learning(curves: Curves): [HTMLElement, (fresh: Curves) => void] {
  const named = (prefix: string) => Object.keys(curves).filter((name) => name.startsWith(prefix));
  const [main, updateMain] = curvePlots(curves, [...HEADLINE_CURVES, ...named("level/"), "action_std", "kl", "value_loss"]);
  const [terms, updateTerms] = curvePlots(curves, named("reward/"));
  const update = (fresh: Curves) => [updateMain, updateTerms].forEach((each) => each(fresh));
  return [element("div", "", section("Learning", main), section("Reward terms, per second", terms)), update];
}

export function showRun(main: HTMLElement, first: Run): void {
  const [top, gait, status, tests, curves] = [0, 1, 2, 3, 4].map(() => main.appendChild(element("div", "")));
  let setCurves: ((fresh: Curves) => void) | undefined, setAnimation: ((fresh: RobotAnimation) => void) | undefined;
  const showState = (run: Run) => {
    document.title = `${run.name} - Stride`;
    top.replaceChildren(verdict(run));
    status.replaceChildren(progress(run));
    if (setCurves || !run.curves.steps) return setCurves?.(run.curves);
    const made = learning(run.curves);
    curves.append(made[0]);
    setCurves = made[1];
  };
  const showAnimation = (animation: RobotAnimation) => {
    if (setAnimation) return setAnimation(animation);
    const made = player(animation);
    gait.append(section(first.actors ? "The newest gait" : "Gait", made[0]));
    setAnimation = made[1];
  };
  showState(first);
  if (first.animation) showAnimation(first.animation);
  if (first.test) {
    const { test } = first;
    tests.append(section("Walk test", measures(test)), test.grid ? section("Robustness", heatMap(test.grid)) : "", section("Over one gait cycle", cycle(test)));
  }
  if (!first.actors) return;
  const poll = async <T>(path: string, use: (fresh: T) => void, everyMs: number) => {
    try {
      if (!document.hidden) use(await (await fetch(path)).json());
      setTimeout(() => poll(path, use, everyMs), everyMs);
    } catch {
      top.replaceChildren(element("header", "", element("h1", "", `${first.name}: training has ended. See report.html in its folder.`)));
    }
  };
  void poll("data", showState, 2000);
  void poll("animation", showAnimation, 8000);
}
