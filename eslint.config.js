import js from "@eslint/js";
import globals from "globals";

const message = "Names come from strangers: build nodes, and never parse text as HTML.";

export default [
  js.configs.recommended,
  {
    files: ["**/static/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message })),
      ],
    },
  },
];
