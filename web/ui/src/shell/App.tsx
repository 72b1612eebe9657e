import { DatabaseZap, MapPinOff } from "lucide-react";
import type { ComponentType } from "react";
import { Link } from "wouter";
import { needsSignIn } from "../api/client";
import { useSystems } from "../api/hooks";
import type { System } from "../api/schema";
import { CodeBlock } from "../design/CodeBlock";
import { QueryResult, Notice } from "../design/containers";
import { DashboardPage } from "../pages/dashboard/DashboardPage";
import { ExplorePage } from "../pages/explore/ExplorePage";
import { HomePage } from "../pages/home/HomePage";
import { ImpactPage } from "../pages/impact/ImpactPage";
import { WhatIfPage } from "../pages/impact/WhatIfPage";
import { NodePage } from "../pages/node/NodePage";
import { PendingPage } from "../pages/pending/PendingPage";
import { ReleaseNotesPage } from "../pages/releases/ReleaseNotesPage";
import { RevisionsPage } from "../pages/revisions/RevisionsPage";
import { ErrorBoundary } from "./ErrorBoundary";
import { Header } from "./Header";
import { SignIn } from "./SignIn";
import { type PageName, useView } from "./view";

const pages: { name: PageName; tab?: string; Page: ComponentType<{ system: System }> }[] = [
  { name: "", tab: "Dashboard", Page: DashboardPage },
  { name: "revisions", tab: "Revisions", Page: RevisionsPage },
  { name: "impact", tab: "Impact", Page: ImpactPage },
  { name: "explore", tab: "Explorer", Page: ExplorePage },
  { name: "whatif", tab: "What if", Page: WhatIfPage },
  { name: "pending", tab: "Pending", Page: PendingPage },
  { name: "release-notes", tab: "Releases", Page: ReleaseNotesPage },
  { name: "node", Page: NodePage },
];

export function App() {
  const view = useView();
  const systems = useSystems();
  const unauthorized = needsSignIn(systems.error);
  const storedSystems = unauthorized ? [] : (systems.data?.items ?? []);
  const system = storedSystems.find(({ name }) => name === view.system);
  const page = pages.find(({ name }) => name === view.page);
  return (
    <div className="app">
      <title>
        {[view.isHome ? "All systems" : (page?.tab ?? view.get("id")), system?.name, "Ripple"]
          .filter(Boolean)
          .join(" · ")}
      </title>
      <Header systems={storedSystems} system={system} tabs={pages} />
      <main key={`${view.system}/${view.page}`}>
        <ErrorBoundary>
          {unauthorized ? (
            <SignIn />
          ) : (
            <QueryResult query={systems}>
              {() =>
                system && page ? (
                  <page.Page system={system} />
                ) : (
                  <SystemlessPage isStoreEmpty={storedSystems.length === 0} />
                )
              }
            </QueryResult>
          )}
        </ErrorBoundary>
      </main>
    </div>
  );
}

/** Rendered when the URL matches no page of a stored system. */
function SystemlessPage({ isStoreEmpty }: { isStoreEmpty: boolean }) {
  const view = useView();
  if (isStoreEmpty) {
    return (
      <Notice icon={DatabaseZap} tone="accent" title="No system is stored yet">
        <p>Store every commit of a specification, with the same store as this server, then reload this page.</p>
        <CodeBlock text="ripple ingest path/to/spec --history" />
      </Notice>
    );
  }
  if (view.isHome) return <HomePage />;
  return (
    <Notice icon={MapPinOff} title="There is no such page">
      <p>The URL is mistyped, or it names a system that is not stored or that your token may not read.</p>
      <Link className="button" href={view.homeUrl}>
        All systems
      </Link>
    </Notice>
  );
}
