import { player } from "./animation";
import type { Curves, GridCell, Report, Test } from "./data";
import { bar, type Child, element, note, percent, section, show, table } from "./dom";
import { Learning } from "./learning";
import { curricula } from "./live_run";
import { plainName } from "./names";
import { gallery, Plot } from "./plots";

function verdict({ name, test, state, total_steps }: Report): HTMLElement {
  const trained = state.steps < total_steps ? `${show(state.steps)} of its task's ${show(total_steps)}` : show(state.steps);
  const first = state.seconds_to_walk === null ? "" : ` It first walked after ${show(state.seconds_to_walk)} s.`;
  const lines = [
    ...test.failures,
    `This is the policy after ${show(Number(test.origin.steps))} steps, from a run of ${trained}.${first}`,
    ...(test.engine === "mujoco" ? [] : ["It was tested on the engine that trains. Run stride report for MuJoCo's verdict."]),
  ];
  return element("header", test.walks ? "good" : "bad", element("h1", "", `${name}: ${test.walks ? "Walks" : `Does not walk: ${test.gait}`}`),
    ...lines.map((line) => element("p", "", line)), element("code", "", state.command));
}

function byCommand({ bands, modes }: Test): HTMLElement {
  if (modes && Object.keys(modes).length) {
    return table(["mode", "success", "landing error, m"], Object.entries(modes).map(([name, mode]) => [name, percent(mode.success), show(mode.landing_error_m)]));
  }
  return table(["commands", "gait", "stays up", "speed error, m/s", "yaw-rate error, rad/s", "clearance, m", "jitter, N m"],
    Object.entries(bands ?? {}).map(([name, band]) =>
      [name.replaceAll("_", " "), band.gait, percent(band.upright), ...[band.speed_error_m_s, band.yaw_rate_error_rad_s, band.clearance_m, band.jitter_nm].map(show)]));
}

function measures(test: Test): HTMLElement {
  return table([], Object.entries(test).flatMap(([key, value]) => {
    if (typeof value === "number") return [[plainName(key), show(value)]];
    if (key !== "contact_time_s" && key !== "duty_factor") return [];
    return [[plainName(key), Object.entries(value as object).map(([side, each]) => `${side} ${show(each)}`).join(", ")]];
  }));
}

function torques({ test, torque_limits_nm }: Report): HTMLElement {
  const rows = Object.entries(test.peak_torque_nm).map(([joint, peak]) => {
    const share = peak / torque_limits_nm[joint];
    return [joint, show(peak), show(torque_limits_nm[joint]), bar(share, share > 0.95 ? "bad" : "good"), show(test.joint_power_w[joint])];
  });
  return rows.length ? table(["joint", "peak, N m", "limit, N m", "", "mean power, W"], rows) : note("The robot fell before anything was measured.");
}

function heatMap(grid: Record<string, GridCell[]>): HTMLElement {
  const cell = ({ value, trained, upright, interval }: GridCell) => {
    const box = element("div", trained ? "cell trained" : "cell", element("small", "", show(value)),
      element("b", "", percent(upright)), element("small", "", interval.map((share) => Math.round(100 * share)).join("–")));
    box.style.background = `color-mix(in oklab, #7fc4ea ${percent(upright)}, #f2a06b)`;
    return box;
  };
  return element("div", "heat", table([], Object.entries(grid).map(([axis, cells]) => [plainName(axis), ...cells.map(cell)])),
    note("Each cell has the condition, the share of episodes that stay up, and its 95% interval. Framed cells are inside the trained range."));
}

function robustness({ test }: Report): Child {
  if (!test.grid || !test.recovery) {
    return note(`Pushes and other hard conditions were not tried, because ${test.walks ? "the run is not complete" : "the policy does not walk"}. Run stride report to try them.`);
  }
  const pushes = Object.entries(test.recovery).map(([way, r]) => [way, show(r.largest_push_m_s), show(r.recovery_s)]);
  return element("div", "columns", heatMap(test.grid), table(["push", "largest survived, m/s", "recovery from 0.5 m/s, s"], pushes));
}

// A left joint shares its plot with the right one, where their names show which those are.
function cycle(test: Test): HTMLElement {
  const draw = (title: string, curves: [string, Curves[string]][]) =>
    new Plot(title, "% of the cycle", curves[0][1].map((_, i, all) => (100 * (i + 0.5)) / all.length), curves.map(([label, values]) => ({ label, values })));
  const forces = Object.entries(test.ground_force_over_cycle_n);
  if (!forces.length) return note("The robot took no whole stride, so there is no gait cycle.");
  const pairs = new Map<string, [string, Curves[string]][]>();
  for (const [joint, values] of Object.entries(test.torque_over_cycle_nm)) {
    const [, side, rest] = /^(left|right|l|r)_(.+)$/i.exec(joint) ?? ["", "", joint];
    pairs.set(rest, [...(pairs.get(rest) ?? []), [side ? (/^l/i.test(side) ? "left" : "right") : "torque", values]]);
  }
  return element("div", "", note("The cycle starts as the left foot lands."),
    gallery([draw("Ground force, N", forces), ...[...pairs].map(([joint, curves]) => draw(`${joint}, N m`, curves))]));
}

export function showReport(main: HTMLElement, report: Report): void {
  const learning = new Learning();
  learning.show(report.curves);
  main.append(
    verdict(report),
    element("div", "columns", section("Gait", player(report.animation)[0]),
      element("div", "", section("The walk test", byCommand(report.test)), section("Curricula", curricula(report)))),
    section("Robustness", robustness(report)),
    learning.curves,
    element("div", "columns", learning.reward, section("Measures of the gait", measures(report.test)), section("Torque and power", torques(report))),
    learning.details,
    section("Over one gait cycle", cycle(report.test)),
  );
}
