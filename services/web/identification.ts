import type { Fitted, Identification } from "./data";
import { element, section, show, table } from "./dom";
import { gallery, Plot } from "./plots";

const QUANTITIES = ["rotor inertia, kg m²", "damping, N m s/rad", "friction, N m", "gain", "offset, rad"];

function cell({ value, deviation, determined }: Fitted): HTMLElement {
  const text = `${show(value)} ± ${Number((3 * deviation).toPrecision(1))}`;
  return element("span", determined ? "" : "vague", determined ? text : `(${text})`);
}

export function showIdentification(main: HTMLElement, { name, fit, plots }: Identification): void {
  const joints = Object.entries(fit.joints).map(([joint, values]) => [joint, ...Object.values(values).map(cell)]);
  const logs = fit.logs.map((log) => [log.name, log.fitted ? "yes" : "no", show(log.error_before_rad), show(log.error_after_rad)]);
  main.append(
    element(
      "header", "", element("h1", "", `The motors of ${name}`),
      element("p", "", "The delay is ", cell(fit.delay_ms), " ms. Margins are three standard deviations. The logs cannot determine the values in brackets."),
    ),
    section("Error of the simulated angles", table(["log", "fitted", "before, rad", "after, rad"], logs)),
    section("Fitted values", table(["joint", ...QUANTITIES], joints)),
    ...plots.map((log) =>
      section(
        `${log.name}${log.fitted ? "" : ", which was not fitted"}: angles in radians. Drag to zoom.`,
        gallery(Object.entries(log.joints).map(([joint, motion]) =>
          new Plot(joint, "s", log.times_s, [
            { label: "measured", values: motion.measured },
            { label: "model before", values: motion.before },
            { label: "fitted", values: motion.after },
          ]))),
      )),
  );
}
