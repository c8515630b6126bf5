import { player } from "./animation";
import type { LiveRun, RobotAnimation, Run } from "./data";
import { type Child, element, note, section, show, table } from "./dom";
import { Learning } from "./learning";
import { follow, hasEnded, liveHeader } from "./live";

export function curricula({ state }: Run): Child {
  const rows = Object.entries(state.curricula).map(([name, c]) => [name, show(c.level), `${c.stage} of ${c.stages}`, c.waits_for || "–"]);
  return rows.length ? table(["curriculum", "level", "stage", "held back by"], rows) : note("This task has no curriculum.");
}

function header({ name, live, state }: LiveRun): HTMLElement {
  const test = state.final_policy_test, judged = state.final_policy_judged_by_mujoco;
  const lines = judged && test ? [test.walks ? "The final policy walks on MuJoCo." : `The final policy does not walk: ${test.gait}.`, ...test.failures]
    : [state.seconds_to_walk === null ? "No policy has passed the walk test yet." : `It first walked after ${show(state.seconds_to_walk)} s.`];
  return liveHeader(name, live, judged ? test!.walks : state.seconds_to_walk !== null, ...lines.map((line) => element("p", "", line)));
}

export function showLiveRun(main: HTMLElement, first: LiveRun): void {
  const learning = new Learning(), top = element("div", ""), status = element("div", ""), gait = section("The newest gait", note("It is being simulated."));
  main.append(top, learning.curves, element("div", "columns", gait, learning.reward), status, learning.details);
  let run = first, setAnimation: ((fresh: RobotAnimation) => void) | undefined;
  const showState = (fresh: LiveRun) => {
    run = fresh;
    top.replaceChildren(header(run));
    learning.show(run.curves);
    const actors = run.actors.map((actor) => [actor.name, show(actor.threads), show(actor.results)]);
    status.replaceChildren(element("div", "columns", section("Curricula", curricula(run)),
      section("Actors", actors.length ? table(["actor", "threads", "results"], actors) : note("None is connected."))));
  };
  const animate = async () => {
    try {
      if (document.hidden) return;
      const animation: RobotAnimation = await (await fetch("animation")).json();
      if (setAnimation) return setAnimation(animation);
      const made = player(animation);
      gait.lastChild!.replaceWith(made[0]);
      setAnimation = made[1];
    } catch {
      // The last gait stays, and follow() says if contact is lost.
    } finally {
      if (!hasEnded(run.live)) setTimeout(animate, 8000);
    }
  };
  showState(first);
  follow(main, showState);
  void animate();
}
