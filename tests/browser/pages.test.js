// The checks of the HTML pages. They are one test file, so that each browser starts once.

import "./pages/address.js";
import "./pages/advice.js";
import "./pages/audit.js";
import "./pages/budget.js";
import "./pages/files.js";
import "./pages/localize.js";
import "./pages/map.js";
import "./pages/mutants.js";
import "./pages/narrow.js";
