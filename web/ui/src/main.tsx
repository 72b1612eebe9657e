import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { needsSignIn } from "./api/client";
import { startScrollRestoration } from "./design/scrollRestoration";
import { fonts } from "./graph/labels";
import { App } from "./shell/App";
import { applySavedTheme } from "./shell/theme";
import "./style.css";

const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, staleTime: 30_000, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({
    // When the session expires, refetching the systems displays the sign-in form.
    onError(error, { queryKey }) {
      if (needsSignIn(error) && queryKey.length > 1)
        void queryClient.refetchQueries({ queryKey: ["systems"], exact: true });
    },
  }),
});

applySavedTheme();
startScrollRestoration();
// Graph layout measures label text, so the font must be loaded first.
await Promise.allSettled([document.fonts.load(fonts.title)]);
createRoot(document.getElementById("root") ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
