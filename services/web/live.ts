// What the pages of a run and of a sweep share while they train.
import type { Live } from "./data";
import { bar, type Child, element, show } from "./dom";

const PHASES: Record<Live["phase"], string> = {
  training: "training",
  waiting: "waiting for actors",
  testing: "waiting for a test",
  judging: "testing the final policy",
  reporting: "writing the report",
  comparing: "comparing the runs",
  done: "done",
  stopped: "stopped",
  failed: "failed",
};

export function hasEnded({ phase }: Live): boolean {
  return phase === "done" || phase === "stopped" || phase === "failed";
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

// The results come with the last event, so the link works when the server is gone.
function results({ results_html, results_path }: Live): Child {
  if (!results_html) return "";
  const href = URL.createObjectURL(new Blob([results_html], { type: "text/html" }));
  return element("p", "", Object.assign(element("a", "", "Open the results"), { href, target: "_blank" }), ", which are also in ", element("code", "", results_path!));
}

export function liveHeader(name: string, live: Live, good: boolean, ...more: Child[]): HTMLElement {
  const { phase, steps, total_steps, steps_per_s } = live;
  const pace = phase === "training" && steps_per_s > 0 ? `, ${show(steps_per_s)} steps/s, ${duration((total_steps - steps) / steps_per_s)} left` : "";
  document.title = `${hasEnded(live) ? phase : `${Math.floor((100 * steps) / (total_steps || 1))}%`} ${name} - Stride`;
  return element("header", phase === "failed" ? "bad" : good ? "good" : "", element("h1", "", `${name}: ${PHASES[phase]}`),
    bar(steps / (total_steps || 1)), element("p", "pace", `${show(steps)} of ${show(total_steps)} steps${pace}`),
    live.message ? element("p", "", live.message) : "", results(live), ...more);
}

// Shows each new state until the end. While there is no contact, it says so at the top and keeps trying.
export function follow<T extends { live: Live }>(main: HTMLElement, use: (fresh: T) => void): void {
  const lost = Object.assign(element("header", "bad lost"), { hidden: true });
  main.prepend(lost);
  let heard = new Date();
  const connect = () => {
    const events = new EventSource("events");
    events.onmessage = (event) => {
      const fresh: T = JSON.parse(event.data);
      [heard, lost.hidden] = [new Date(), true];
      if (hasEnded(fresh.live)) events.close();
      use(fresh);
    };
    events.onerror = () => {
      events.close();
      lost.hidden = false;
      lost.textContent = `There has been no contact since ${heard.toLocaleTimeString()}, so what is below may be out of date. `
        + "If the process has crashed or was killed, --resume goes on from its last checkpoint, on a new page.";
      setTimeout(connect, 2000);
    };
  };
  connect();
}
