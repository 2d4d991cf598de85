import js from "@eslint/js";
import globals from "globals";

const PARSES_MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-shadow": "error",
      "no-console": "error",
      "max-lines": ["error", 400],
      "no-restricted-properties": [
        "error",
        ...PARSES_MARKUP.map((property) => ({
          property,
          message: "Build elements with h(), so text stays text.",
        })),
      ],
    },
  },
  { files: ["client/capture/worklet.js"], languageOptions: { globals: globals.audioWorklet } },
];
