import { showComparison } from "./comparison";
import type { Comparison, Run } from "./data";
import { showRun } from "./run";
import "./style.css";

const data: Run | Comparison = JSON.parse(document.getElementById("data")!.textContent!);
const main = document.querySelector("main")!;
if (data.kind === "run") showRun(main, data);
else showComparison(main, data);
