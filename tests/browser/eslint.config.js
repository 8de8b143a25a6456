// Paths count from the repository's root, where eslint is run.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-shadow": "error" },
  },
  { files: ["tests/browser/**/*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["src/report/html/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        // `write_page` joins the modules by dropping `import` lines and the word `export`.
        {
          selector: "ImportDefaultSpecifier, ImportNamespaceSpecifier, ExportSpecifier",
          message: "Import by name, and put `export` before a declaration.",
        },
      ],
    },
  },
];
