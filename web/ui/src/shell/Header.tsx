import { SunMoon } from "lucide-react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { System } from "../api/schema";
import { IconButton, Select } from "../design/controls";
import logo from "../design/logo.svg";
import { Progress } from "./Progress";
import { Search } from "./Search";
import { SignOut } from "./SignOut";
import { switchTheme } from "./theme";
import { type PageName, defaultRuleSet, ruleSets, useView } from "./view";

interface Props {
  systems: System[];
  system: System | undefined;
  tabs: { name: PageName; tab?: string }[];
}

export function Header({ systems, system, tabs }: Props) {
  const view = useView();
  const hasSystems = systems.length > 0;
  const currentTab = tabs.find(({ name, tab }) => tab && name === view.page);
  return (
    <header className="top">
      <Link className="inline brand" href={view.homeUrl} aria-label="Ripple: all systems" title="All systems">
        <img src={logo} alt="" width={22} height={22} />
        <span>Ripple</span>
      </Link>
      {hasSystems && (
        <Select
          label="System"
          value={system?.name ?? ""}
          options={[{ value: "", label: "All systems" }, ...systems.map(({ name }) => ({ value: name, label: name }))]}
          onChange={(name) => navigate(name ? view.getSystemUrl(name, currentTab?.name) : view.homeUrl)}
        />
      )}
      {system && (
        <nav aria-label="Pages">
          {tabs.map(
            ({ name, tab }) =>
              tab && (
                <Link key={name} href={view.getPageUrl(name)} aria-current={name === view.page && "page"}>
                  {tab}
                </Link>
              ),
          )}
        </nav>
      )}
      <span className="grow" />
      {hasSystems && <Search system={system?.name} />}
      {hasSystems && (
        <Select
          label="Rule set"
          value={view.rules ?? defaultRuleSet}
          options={ruleSets.map((value) => ({ value, label: value }))}
          // Another rule set may not have the selected change.
          onChange={(rules) => view.set({ rules, change: undefined, cause: undefined })}
        />
      )}
      <IconButton icon={SunMoon} label="Switch between light and dark" onClick={switchTheme} />
      <SignOut />
      <Progress />
    </header>
  );
}
