import { showComparison } from "./comparison";
import type { Comparison, Identification, Run } from "./data";
import { showIdentification } from "./identification";
import { showRun } from "./run";
import "./style.css";

const data: Run | Comparison | Identification = JSON.parse(document.getElementById("data")!.textContent!);
const main = document.querySelector("main")!;
if (data.kind === "run") showRun(main, data);
else if (data.kind === "identification") showIdentification(main, data);
else showComparison(main, data);
