import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  build: {
    // The first versions with light-dark(), popovers and iterator helpers.
    target: ["chrome123", "firefox131", "safari18.4"],
    // The content security policy allows fonts only as files.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    license: { fileName: "third-party-licenses.md" },
  },
  server: { proxy: { "/api": "http://127.0.0.1:8080" } },
  // Node.js 20 lacks these, and every target browser has them.
  test: { setupFiles: ["core-js/es/map/group-by.js", "core-js/es/iterator/index.js"] },
});
