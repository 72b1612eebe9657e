package browser

import (
	"testing"
)

// parityCase is a list or a graph whose page, download, command and Cypher statement must have the same result.
// In page and command, SYSTEM is the site's system and PREFIX the prefix of its systems.
type parityCase struct {
	name string
	// page is a path with its query. panel is the title of the panel on it.
	page, panel string
	// command is the arguments of ripple, separated by spaces, without --store and --format.
	command string
	// columns are the CSV columns, separated by spaces, whose values each row of the page must have in its
	// text, a title, a label or a link. A graph has none.
	columns string
	// cypherColumns are the CSV columns that the statement of a list with a Cypher button also returns.
	cypherColumns string
	// rows selects the rows in the panel. The default is the rows of a virtual list.
	rows string
	// isUnordered is true if the page has its own order, and lacksDownload if the panel has no download.
	isUnordered, lacksDownload bool
	// listsAllSystems is true if the rows would include the systems that other tests write to a shared Neo4j.
	listsAllSystems bool
}

const (
	dashboardPage = "/s/SYSTEM?"
	impactPage    = "/s/SYSTEM/impact?"
	nodePage      = "/s/SYSTEM/node?id="
	explorerPage  = "/s/SYSTEM/explore?"
	historyPrefix = "history --system SYSTEM "

	releaseQuery  = "from=v1.0.0&to=v1.4.0"
	releaseFlags  = " --from v1.0.0 --to v1.4.0"
	moneyNode     = "type+pedal.common.Money"
	gbpChange     = "type/pedal.common.Currency/variant-removed/GBP"
	grantChange   = "actor/pedal.riders.SupportAgent/grant-removed/pedal.billing.RefundCharge"
	flowScenario  = "suspend-debtor/binding/flow"
	commonPage    = "docs/domains/pedal-common.md"
	overviewPanel = "Domains and components"
	frenchChange  = "type/pedal.common.Language/variant-added/French"
)

var parityCases = []parityCase{
	{name: "systems", page: "/", panel: "Systems", command: "org map", columns: "system", rows: "tbody tr", listsAllSystems: true},
	{name: "systems of an owner", page: "/?owner=workshop", panel: "Systems", command: "org map --owner workshop", columns: "system", rows: "tbody tr", listsAllSystems: true},
	{name: "breaking changes of an owner", page: "/?owner=finance", panel: "Recent breaking changes", command: "org log --owner finance --verdict breaking", columns: "system change revision_id", listsAllSystems: true},
	{name: "drift of an owner", page: "/?owner=finance", panel: "Drift and missing references", command: "org mirrors --owner finance", columns: "type of path", rows: ".findings > li", listsAllSystems: true},

	{name: "breaking changes", page: dashboardPage, panel: "Recent breaking changes", command: historyPrefix + "log --last 100 --verdict breaking", columns: "change revision_id"},
	{name: "hot spots", page: dashboardPage, panel: "Hot spots", command: historyPrefix + "hotspots --last 100", columns: "name score", cypherColumns: "kind name score"},
	{name: "hot spots by breaking", page: dashboardPage + "hot=breaking&last=25", panel: "Hot spots", command: historyPrefix + "hotspots --last 25 --by breaking", columns: "name score", cypherColumns: "kind name score"},
	{name: "hot spots by reach", page: dashboardPage + "hot=reach&rules=ess-diff/14", panel: "Hot spots", command: historyPrefix + "hotspots --last 100 --by reach --rules ess-diff/14", columns: "name score", cypherColumns: "kind name score"},
	{name: "hot scenarios", page: dashboardPage + "hot=scenarios&last=25", panel: "Hot spots", command: historyPrefix + "hotspots --last 25 --by scenarios", columns: "name score", cypherColumns: "kind name score"},

	{name: "revisions", page: "/s/SYSTEM/revisions", panel: "Revisions", command: historyPrefix + "revisions --all", columns: "revision_id author"},
	{name: "matching revisions", page: "/s/SYSTEM/revisions?q=money", panel: "Revisions", command: historyPrefix + "revisions --all --match money", columns: "revision_id author"},

	{name: "changes", page: impactPage + releaseQuery, panel: "Changes", command: historyPrefix + "changes" + releaseFlags, columns: "change"},
	{name: "breaking changes of a pair", page: impactPage + releaseQuery + "&verdict=breaking", panel: "Changes", command: historyPrefix + "changes --verdict breaking" + releaseFlags, columns: "change"},
	{name: "owed scenarios", page: impactPage + releaseQuery + "&list=scenarios", panel: "Owed", command: historyPrefix + "owed --list scenarios" + releaseFlags, columns: "name"},
	{name: "scenarios of one change", page: impactPage + "list=scenarios&change=" + gbpChange, panel: "Owed", command: historyPrefix + "owed --list scenarios --change " + gbpChange, columns: "name"},
	{name: "matching artifacts", page: impactPage + "list=artifacts&q=billing", panel: "Owed", command: historyPrefix + "owed --list artifacts --match billing", columns: "name"},
	{name: "reached constructs", page: impactPage + "list=constructs&rules=ess-diff/14", panel: "Reached", command: historyPrefix + "owed --list constructs --rules ess-diff/14", columns: "kind name"},
	{name: "cumulative changes", page: impactPage + releaseQuery + "&mode=cumulative", panel: "Changes", command: historyPrefix + "log" + releaseFlags, columns: "change revision_id"},
	{name: "cumulative scenarios", page: impactPage + releaseQuery + "&mode=cumulative&list=scenarios", panel: "Owed", command: historyPrefix + "cumulative --list scenarios" + releaseFlags, columns: "name times"},
	{name: "scenarios of one change of a range", page: impactPage + releaseQuery + "&mode=cumulative&list=scenarios&step=v1.1.0&change=" + frenchChange, panel: "Owed", command: historyPrefix + "owed --list scenarios --to v1.1.0 --change " + frenchChange, columns: "name"},
	{name: "dependent scenarios", page: impactPage + "dependent=PREFIXledger", panel: "Dependent system", command: historyPrefix + "dependents --dependent PREFIXledger --list scenarios", columns: "name"},
	{name: "dependent constructs of a what-if", page: "/s/SYSTEM/whatif?dependent=PREFIXledger&list=constructs&id=" + moneyNode, panel: "Dependent system", command: historyPrefix + "dependents Money --dependent PREFIXledger --list constructs", columns: "name"},
	{name: "what-if", page: "/s/SYSTEM/whatif?list=scenarios&id=" + moneyNode, panel: "Owed", command: historyPrefix + "whatif Money --list scenarios", columns: "name"},

	{name: "pending", page: "/s/SYSTEM/pending", panel: "To run", command: "pending --system SYSTEM", columns: "scenario status"},
	{name: "pending by status", page: "/s/SYSTEM/pending?status=failed", panel: "To run", command: "pending --system SYSTEM --status failed", columns: "scenario status last_run"},
	{name: "pending at a release", page: "/s/SYSTEM/pending?revision=v2.1.0&q=reserve", panel: "To run", command: "pending --system SYSTEM --at v2.1.0 --match reserve", columns: "scenario status"},
	{name: "pending without runs", page: "/s/SYSTEM/pending?implementation=other&q=refund", panel: "To run", command: "pending --system SYSTEM --implementation other --match refund", columns: "scenario status"},

	{name: "dependencies", page: nodePage + moneyNode, panel: "Dependencies", command: historyPrefix + "links Money --direction dependencies", columns: "dependency"},
	{name: "dependents", page: nodePage + moneyNode + "&revision=v1.2.0", panel: "Dependents", command: historyPrefix + "links Money --direction dependents --at v1.2.0", columns: "dependent"},
	{name: "timeline", page: nodePage + moneyNode, panel: "Timeline", command: historyPrefix + "timeline Money", columns: "revision_id event", cypherColumns: "revision_id event"},
	{name: "timeline of changes", page: nodePage + moneyNode + "&only=changes", panel: "Timeline", command: historyPrefix + "timeline Money --only changes", columns: "revision_id event", cypherColumns: "revision_id event"},
	{name: "timeline of a scenario", page: nodePage + "scenario+" + flowScenario, panel: "Timeline", command: historyPrefix + "timeline " + flowScenario, columns: "revision_id event", cypherColumns: "revision_id event"},
	{name: "timeline of an artifact", page: nodePage + "artifact+" + commonPage, panel: "Timeline", command: historyPrefix + "timeline " + commonPage, columns: "revision_id event", cypherColumns: "revision_id event"},
	{name: "incoming impact", page: nodePage + "component+workshop-app", panel: "Incoming impact", command: historyPrefix + "coupling --target workshop-app", columns: "source revisions"},
	{name: "coupling", page: dashboardPage + "last=25", panel: "Coupling", command: historyPrefix + "coupling --last 25", columns: "source target revisions", rows: "a[data-heat]", isUnordered: true},
	{name: "coupled revisions", page: "/s/SYSTEM/revisions?source=component+fleet-service&target=component+workshop-app", panel: "Revisions", command: historyPrefix + "coupled --source fleet-service --target workshop-app", columns: "revision_id"},
	{name: "comparison", page: "/s/SYSTEM/revisions?from=v1.5.0&to=v2.1.0", panel: "Comparison", command: historyPrefix + "changes --from v1.5.0 --to v2.1.0", columns: "change"},
	{name: "outline", page: explorerPage, panel: "Outline", command: historyPrefix + "search --kind domain", columns: "name", lacksDownload: true},
	{name: "cycles", page: explorerPage + "outline=cycles", panel: "Outline", command: historyPrefix + "cycles", columns: "members", lacksDownload: true},
	{name: "members by kind", page: explorerPage + "selected=domain+pedal.billing&kind=event", panel: "Selection", command: historyPrefix + "members pedal.billing --kind event", columns: "kind name", lacksDownload: true},

	{name: "impact graph", page: impactPage, panel: "Reach", command: historyPrefix + "owed"},
	{name: "impact graph under ESS's rules", page: impactPage + "rules=ess-diff/14", panel: "Reach", command: historyPrefix + "owed --rules ess-diff/14"},
	{name: "impact graph of a grant", page: impactPage + "to=e6427f07&change=" + grantChange, panel: "Reach", command: historyPrefix + "owed --to e6427f07 --change " + grantChange},
	{name: "impact graph with new scenarios", page: impactPage + releaseQuery, panel: "Reach", command: historyPrefix + "owed" + releaseFlags},
	{name: "impact graph of a whole result", page: impactPage + "from=v1.5.0&to=v2.1.0", panel: "Reach", command: historyPrefix + "owed --from v1.5.0 --to v2.1.0"},
	{name: "what-if graph", page: "/s/SYSTEM/whatif?id=" + moneyNode, panel: "Reach", command: historyPrefix + "whatif Money"},
	{name: "overview", page: explorerPage + "revision=v1.2.0", panel: overviewPanel, command: historyPrefix + "overview --at v1.2.0"},
	{name: "expanded domain", page: explorerPage + "expand=domain+pedal.billing", panel: overviewPanel, command: historyPrefix + "overview --expand pedal.billing"},
	{name: "expanded component by kind", page: explorerPage + "expand=component+fleet-service&kind=event&kind=outcome", panel: overviewPanel, command: historyPrefix + "overview --expand fleet-service --kind event,outcome"},
	{name: "neighborhood", page: explorerPage + "depth=2&focus=" + moneyNode, panel: "Neighborhood", command: historyPrefix + "neighbourhood Money --depth 2"},
	{name: "neighborhood by kind", page: explorerPage + "depth=3&direction=dependents&kind=scenario&focus=" + moneyNode, panel: "Neighborhood", command: historyPrefix + "neighbourhood Money --depth 3 --direction dependents --kind scenario"},
	{name: "neighborhood of a scenario", page: explorerPage + "depth=2&focus=scenario+" + flowScenario, panel: "Neighborhood", command: historyPrefix + "neighbourhood --depth 2 " + flowScenario},
	{name: "trace", page: explorerPage + "focus=type+pedal.workshop.Part&target=type+pedal.common.Currency", panel: "Trace", command: historyPrefix + "path pedal.workshop.Part Currency"},
}

func TestParity(t *testing.T) {
	tests, caseByFileName := map[string]func(*tab, testSite){}, map[string]string{}
	for _, c := range parityCases {
		check := c.checkList
		if c.columns == "" {
			check = c.checkGraph
		}
		tests[c.name] = func(t *tab, site testSite) {
			if c.listsAllSystems && site.isNeo4j() {
				t.tb.Skip("other tests write to this store")
			}
			fileName := check(t, site)
			if other, isTaken := caseByFileName[fileName]; isTaken && fileName != "" && other != c.name {
				t.tb.Errorf("the download of %q is also named %s", other, fileName)
			}
			caseByFileName[fileName] = c.name
		}
	}
	runOnDemoSites(t, tests)
}
