import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  // Safari 15 cannot read newer syntax. Of the syntax of 2022, it lacks only the static block.
  {
    files: ["server/**"],
    languageOptions: { ecmaVersion: 2022 },
    rules: { "no-restricted-syntax": ["error", "StaticBlock"] },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
