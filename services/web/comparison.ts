import type { Comparison, Group } from "./data";
import { element, note, section, show, table } from "./dom";
import { CurvePlots, HEADLINE_CURVES, startingWith } from "./learning";
import { plainName } from "./names";

const HIGHER_IS_BETTER = ["walks", "upright", "success"];
const LOWER_IS_BETTER = ["speed_error_m_s", "yaw_rate_error_rad_s", "cost_of_transport", "mean_power_w", "jitter_nm", "landing_error_m"];

// A robot that falls or stands still is thrifty and smooth, so only groups that mostly walk can win on such measures.
function winners(groups: Group[], measure: string): Group[] {
  const sign = HIGHER_IS_BETTER.includes(measure) ? 1 : LOWER_IS_BETTER.includes(measure) ? -1 : 0;
  const rivals = groups.filter((group) => group.measures[measure] && (sign > 0 || group.measures.walks![0] >= 0.5));
  const score = (group: Group) => sign * group.measures[measure]![0];
  const best = rivals.filter((group) => score(group) === Math.max(...rivals.map(score)));
  return sign === 0 || best.length === groups.length ? [] : best;
}

function cell(group: Group, measure: string, isBest: boolean): HTMLElement {
  const values = group.runs.map((run) => run[measure]);
  const text = measure === "walks" ? `${values.filter(Boolean).length} of ${values.length} walk` : group.measures[measure]?.map(show).join(" ± ") ?? show(null);
  const seeds = measure === "walks" ? values.map((value) => (value ? "yes" : "no")) : values.map(show);
  return element("div", isBest ? "best" : "", text, values.length > 1 ? element("small", "seeds", seeds.join(", ")) : "");
}

export function showComparison(main: HTMLElement, { groups, differences, conditions }: Comparison): void {
  const all = groups.flatMap((group) => group.runs.map((run) => run.curves));
  const lastStep = Math.max(0, ...all.map((curves) => curves.steps?.at(-1) ?? 0));
  const plots = new CurvePlots(), terms = new CurvePlots(), header = ["", ...groups.map((group) => group.name)];
  if (lastStep > 0) plots.showGroups(groups, [...HEADLINE_CURVES, ...startingWith("level/", ...all)], lastStep);
  terms.showGroups(groups, startingWith("reward/", ...all), lastStep);
  const results = Object.keys(groups[0].measures).map((measure) =>
    [plainName(measure), ...groups.map((group) => cell(group, measure, winners(groups, measure).includes(group)))]);
  const settings = Object.entries(differences).map(([key, values]) => [key, ...values]);
  main.append(
    element("header", "", element("h1", "", "Comparison"), element("p", "", `The walk test${conditions ? `, with ${conditions}` : ""}.`)),
    element("div", "columns",
      section("Final measures", table(header, [["Seeds", ...groups.map((group) => group.runs.map((run) => run.seed).join(", "))], ...results]),
        note("With several seeds, a cell has their mean ± standard deviation, and then each one's value. The best mean is marked. Only a variant that mostly walks can be best in errors, energy or jitter.")),
      section("Settings that differ", settings.length ? table(header, settings) : note("None does."))),
    section("Learning: the mean, and the range over seeds", lastStep > 0 ? plots.root : note("Policy files have no curves; compare their runs for those.")),
    lastStep > 0 ? element("details", "", element("summary", "", "Each reward term over the run"), terms.root) : "",
  );
}
