import { showComparison } from "./comparison";
import type { Comparison, Identification, LiveRun, Report, Sweep } from "./data";
import { showIdentification } from "./identification";
import { showLiveRun } from "./live_run";
import { showReport } from "./report";
import { showSweep } from "./sweep";
import "./style.css";

const data: Report | LiveRun | Sweep | Comparison | Identification = JSON.parse(document.getElementById("data")!.textContent!);
const main = document.querySelector("main")!;
document.title = `${"name" in data ? data.name : "Comparison"} - Stride`;
if (data.kind === "identification") showIdentification(main, data);
else if (data.kind === "comparison") showComparison(main, data);
else if (data.kind === "sweep") showSweep(main, data);
else if ("live" in data) showLiveRun(main, data);
else showReport(main, data);
