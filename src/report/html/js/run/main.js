// The page of a run or a ranking.

import { pageData, startPage } from "../shell.js";
import { explorer } from "./explorer.js";
import { mapView } from "./map.js";
import { plotsView } from "./plots.js";
import { unpack } from "./result.js";
import { sourceView } from "./source.js";
import { runSummary } from "./summary.js";

const run = unpack(/** @type {import("./result.js").RunData} */ (pageData()));
startPage(run.project, runSummary(run), [
  { key: "mutants", label: "Mutants", create: () => explorer(run) },
  { key: "source", label: "Source", create: () => sourceView(run) },
  { key: "map", label: "Map", create: () => mapView(run) },
  { key: "budget", label: "Budget", create: () => plotsView(run) },
]);
