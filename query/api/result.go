package api

import "time"

// Node is a construct, a scenario, an artifact or a shared set.
type Node struct {
	ID   string `json:"id" doc:"The kind, a space and the name. Requests take this text."`
	Kind string `json:"kind" enum:"domain,type,entity,command,outcome,event,error,view,actor,transition,binding,component,scenario,artifact,set,fold"`
	Name string `json:"name"`
}

// Place is a source location: a line of a file in a revision.
type Place struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Revision string `json:"revision" doc:"The id of the revision that contains the file."`
	InBefore bool   `json:"in_before,omitempty" doc:"True if that is the before revision of a comparison, as for a removed line."`
}

// Snippet is the source text of a declaration.
type Snippet struct {
	Place
	FirstLine int    `json:"first_line" doc:"The number of the text's first line."`
	Text      string `json:"text"`
}

// System is one specification with its stored history.
type System struct {
	Name      string       `json:"name"`
	Store     string       `json:"store" enum:"sqlite,neo4j"`
	Revisions int          `json:"revisions"`
	Latest    *RevisionRef `json:"latest,omitempty" doc:"The revision that requests default to. Absent if none compiles."`
	Size      ModelSize    `json:"size" doc:"The node counts of the latest revision."`
}

// ModelSize counts a revision's nodes.
type ModelSize struct {
	Constructs int `json:"constructs"`
	Scenarios  int `json:"scenarios"`
	Artifacts  int `json:"artifacts"`
}

// RevisionRef identifies a revision, with its author, time and subject.
type RevisionRef struct {
	ID         string    `json:"id" doc:"A permanent identifier that any request accepts."`
	Name       string    `json:"name" doc:"For display: a label, a tag or the short commit."`
	Author     string    `json:"author"`
	Time       time.Time `json:"time" doc:"The commit date or, if that is not stored, the author date."`
	AuthorTime time.Time `json:"author_time,omitzero" doc:"The author date, if it differs from time."`
	Subject    string    `json:"subject"`
	Caveat     string    `json:"caveat,omitempty" doc:"Names the preceding commits without a model, any of which may have made this revision's changes."`
}

// Revision is a stored revision with the statistics of its step, which is the comparison with its base.
type Revision struct {
	RevisionRef
	Ordinal  int          `json:"ordinal" doc:"The position among all stored revisions, from 1: by time, but after every ancestor. Storing an older revision changes it."`
	Commit   string       `json:"commit,omitempty"`
	Digest   string       `json:"digest,omitempty" doc:"The model's digest."`
	Parents  []string     `json:"parents" doc:"Ids of the nearest stored ancestors, first parent first."`
	Base     string       `json:"base,omitempty" doc:"The id of the revision that the step compares with."`
	Labels   []string     `json:"labels"`
	Tags     []string     `json:"tags"`
	Branches []string     `json:"branches"`
	Compiles bool         `json:"compiles"`
	Errors   []string     `json:"errors,omitempty" doc:"The compilation errors."`
	Limit    string       `json:"limit,omitempty" doc:"The Ripple limit that the revision exceeds. Such a revision has no graph."`
	Size     ModelSize    `json:"size"`
	Step     *StepFigures `json:"step,omitempty" doc:"Absent for a first revision and one that does not compile."`

	NextCompiling *RevisionRef `json:"next_compiling,omitempty" doc:"For one requested revision without a graph: its nearest descendant that has one."`
}

// RevisionName is a branch, tag or label.
type RevisionName struct {
	Name     string      `json:"name"`
	Kind     string      `json:"kind" enum:"branch,tag,label"`
	Revision RevisionRef `json:"revision"`
}

// VerdictCounts counts changes by their overall verdict.
type VerdictCounts struct {
	Total      int `json:"total"`
	Breaking   int `json:"breaking"`
	Unknown    int `json:"unknown"`
	Compatible int `json:"compatible"`
}

// Share counts the owed items of an inventory.
type Share struct {
	Owed      int    `json:"owed"`
	Total     int    `json:"total"`
	Direct    int    `json:"direct" doc:"Owed items, excluding those owed only through a shared set."`
	Whole     string `json:"whole,omitempty" doc:"Why everything is owed, if the result is whole."`
	Inventory string `json:"inventory,omitempty" enum:"derived,suite,both" doc:"For scenarios: whether those counted are derived from the model, of an attached suite, or, over a range, of both."`
}

// StepFigures contains the statistics of a comparison.
type StepFigures struct {
	Changes   VerdictCounts `json:"changes"`
	Reached   int           `json:"reached" doc:"Constructs reached, the changed ones included."`
	Scenarios Share         `json:"scenarios"`
	Artifacts Share         `json:"artifacts"`
}

// Judgement is a rule set's classification of one change.
type Judgement struct {
	Verdict string `json:"verdict" enum:"compatible,unknown,breaking" doc:"The worst of the three verdicts."`
	Callers string `json:"callers" enum:"compatible,unknown,breaking"`
	Readers string `json:"readers" enum:"compatible,unknown,breaking"`
	History string `json:"history" enum:"compatible,unknown,breaking"`
	Rule    string `json:"rule" doc:"The name of the rule that decided."`
	Because string `json:"because" doc:"That rule, in a sentence."`
}

// JudgedChange is one change with its compatibility classification.
type JudgedChange struct {
	ID          string `json:"id"`
	Category    string `json:"category"`
	Subject     string `json:"subject"`
	Kind        string `json:"kind"`
	Member      string `json:"member,omitempty"`
	Relation    string `json:"relation"`
	Description string `json:"description"`
	Node        *Node  `json:"node,omitempty" doc:"The changed construct. Absent for a change to the entire system."`
	Judgement
	Strict *Judgement `json:"strict,omitempty" doc:"The classification under the strict rules, present if another rule set reports an unknown verdict."`
	Place  *Place     `json:"place,omitempty"`
}

// PolicyLine is an entry of the policy in ripple.yaml.
type PolicyLine struct {
	Name     string `json:"name" doc:"The key that lists the entry, such as open_enums. For a level: error, warning or ignore."`
	Location string `json:"location" doc:"FILE:LINE:COLUMN in the before revision."`
}

// DifferenceSource is the source text around unclassified differences.
type DifferenceSource struct {
	Paths  []string `json:"paths" doc:"The declaration and keys of each difference in this text."`
	Before *Snippet `json:"before,omitempty" doc:"Absent if the text was added."`
	After  *Snippet `json:"after,omitempty" doc:"Absent if the text was removed."`
}

// ChangeSource is a change with its source text in both revisions.
type ChangeSource struct {
	Change JudgedChange `json:"change"`
	Before *Snippet     `json:"before,omitempty" doc:"Absent if the construct was added."`
	After  *Snippet     `json:"after,omitempty" doc:"Absent if the construct was removed."`

	Differences []DifferenceSource `json:"differences,omitempty" doc:"For an unclassified change: each text that differs. before and after are those of the first."`
	Policy      []PolicyLine       `json:"policy,omitempty" doc:"The policy's entries that changed a verdict."`
	Level       *PolicyLine        `json:"level,omitempty" doc:"The level that the policy assigns."`
	Suggestion  string             `json:"suggestion,omitempty" doc:"A compatible way to make the change, if one is known."`
}

// LoggedChange is a change with the revision that introduced it.
type LoggedChange struct {
	Revision RevisionRef  `json:"revision" doc:"The commit that made the change, on a merged branch if it was made there."`
	Base     string       `json:"base" doc:"The id of the base revision."`
	Change   JudgedChange `json:"change"`
	Reached  int          `json:"reached" doc:"Constructs that the change reached."`
}

// ImpactSummary contains the totals of an impact result.
type ImpactSummary struct {
	From RevisionRef `json:"from"`
	To   RevisionRef `json:"to"`
	StepFigures
	Changed      int    `json:"changed" doc:"Constructs that changed."`
	Direct       int    `json:"direct" doc:"Constructs that depend directly on a changed construct."`
	Transitive   int    `json:"transitive" doc:"Constructs that depend transitively on a changed construct."`
	Components   int    `json:"components" doc:"Components reached. Under strict, the components that the reached constructs belong to."`
	NewScenarios int    `json:"new_scenarios" doc:"Scenarios that are new or revised in the after revision, and not owed."`
	ESSScenarios int    `json:"ess_scenarios" doc:"Scenarios that ESS's newest rule set selects. Under a rule set of ESS, those that it selects."`
	Inventory    string `json:"inventory" enum:"derived,suite" doc:"Where the scenarios come from: the model, or a suite attached to the before revision."`

	WholeChanges     []string          `json:"whole_changes,omitempty" doc:"The ids of the changes that owe every scenario or, if none does, every artifact."`
	RefusedScenarios []RefusedScenario `json:"refused_scenarios,omitempty" doc:"Scenarios that the attached suite lacks because synthesis refused them."`
	StepsNote        string            `json:"steps_note,omitempty" doc:"Why scenarios of the attached suite are selected by their whole source instead of their steps."`
	AbsentKinds      []string          `json:"absent_kinds,omitempty" doc:"Generator kinds that the attached generated tree has no file of, and that were not checked."`

	// DependentSummary is empty in a RangeSummary.
	DependentSummary
}

// RefusedScenario is a scenario that a suite lacks because ESS refused to synthesize it.
type RefusedScenario struct {
	ID        string `json:"scenario,omitempty" doc:"The scenario's id, if the refusal has one."`
	Subject   string `json:"subject,omitempty" doc:"For a refusal without a scenario id, its construct or authored file."`
	Code      string `json:"code" doc:"ESS's refusal code."`
	CoveredBy string `json:"covered_by,omitempty" doc:"The authored scenario of the suite that substitutes for it."`
}

// OwedItem is a construct that is reached, or a scenario or artifact that is owed.
type OwedItem struct {
	Node     Node   `json:"node"`
	Distance int    `json:"distance" doc:"Hops from the nearest change, or -1 if no path leads to it."`
	Change   string `json:"change,omitempty" doc:"The id of the nearest change."`
	Label    string `json:"label,omitempty" enum:"committed-tree,shared-set,event-absence,documentation,whole,revised,new" doc:"Why the item ranks after the unlabeled ones, as in ripple-impact/1."`
	Finding  string `json:"finding,omitempty" doc:"What the check of the attached generated tree found for this artifact."`
	Mark     string `json:"mark,omitempty" enum:"added,removed,changed"`
}

// Hop is one edge of a path.
type Hop struct {
	Dependent  Node   `json:"dependent"`
	Dependency Node   `json:"dependency"`
	Relation   string `json:"relation" doc:"The edge's token, such as field-type."`
	Phrase     string `json:"phrase" doc:"The verb phrase between the dependent and the dependency in sentence."`
	Sentence   string `json:"sentence"`
	Step       string `json:"step,omitempty" doc:"On the hop that leaves a scenario under the strict rules: the step that exercises the dependency."`
	Mark       string `json:"mark,omitempty" enum:"added,removed"`
	Place      *Place `json:"place,omitempty" doc:"The source location of the reference."`
}

// OwedReason is one reason why a node is reached.
type OwedReason struct {
	Change      string   `json:"change,omitempty" doc:"The change's id. Absent in a what-if."`
	Description string   `json:"description" doc:"The change, or the reason of a whole result, in a sentence."`
	Origin      *Node    `json:"origin,omitempty" doc:"The changed construct. Absent for the reason of a whole result."`
	Label       string   `json:"label,omitempty" enum:"committed-tree,shared-set,event-absence,documentation,whole,revised,new" doc:"Why the reason ranks after the unlabeled ones, as in ripple-impact/1."`
	Hops        []Hop    `json:"hops" doc:"From the changed construct outward."`
	Marks       []string `json:"marks,omitempty" enum:",added,removed,changed" doc:"The status of the origin, then of each hop's dependent."`
}

// RangeSummary contains the net and the cumulative impact over a window.
type RangeSummary struct {
	Revisions  int           `json:"revisions"`
	Net        ImpactSummary `json:"net" doc:"The comparison of the two ends."`
	Cumulative StepFigures   `json:"cumulative" doc:"The union of every step, so a change that was reverted still counts."`
	IsDiverged bool          `json:"diverged,omitempty" doc:"True if from is not an ancestor of to. Only net then has the changes that from alone contains."`
}

// CumulativeItem is a node that at least one revision of a window reached.
type CumulativeItem struct {
	Node  Node        `json:"node"`
	Times int         `json:"times" doc:"Revisions that reached it."`
	Last  RevisionRef `json:"last" doc:"The newest of them."`
	Base  string      `json:"base" doc:"The id of the revision that last is compared with in this window."`
}

// NodeDetail describes a node at one revision.
type NodeDetail struct {
	Node         Node         `json:"node"`
	Revision     RevisionRef  `json:"revision" doc:"The revision described: the requested one, or the last that had the node."`
	Present      bool         `json:"present" doc:"False if the requested revision lacks the node."`
	Absence      *NodeAbsence `json:"absence,omitempty" doc:"Set if present is false."`
	Summary      string       `json:"summary,omitempty"`
	Domain       *Node        `json:"domain,omitempty"`
	Component    *Node        `json:"component,omitempty"`
	Source       *Snippet     `json:"source,omitempty"`
	Compiled     string       `json:"compiled,omitempty" doc:"The construct's compiled JSON."`
	Dependencies int          `json:"dependencies" doc:"The number of direct dependencies."`
	Dependents   int          `json:"dependents" doc:"The number of direct dependents."`
}

// NodeAbsence relates a revision that lacks a node to the revisions that have it.
type NodeAbsence struct {
	Requested RevisionRef `json:"requested"`
	Reason    string      `json:"reason" enum:"removed,later,elsewhere" doc:"Whether an ancestor of the requested revision has the node, else a descendant, else only another branch."`
	Nearest   RevisionRef `json:"nearest" doc:"The last such ancestor, the first such descendant, or the newest revision that has the node."`
}

// TimelineEntry is one revision in a node's history.
type TimelineEntry struct {
	Revision RevisionRef    `json:"revision"`
	Base     string         `json:"base,omitempty" doc:"The id of the base revision. The reasons between the two revisions contain the path."`
	Event    string         `json:"event" enum:"appeared,disappeared,changed,reached,owed"`
	Changes  []JudgedChange `json:"changes" doc:"The node's own changes, or the first few that reached it."`
	Causes   int            `json:"causes" doc:"How many such changes there are."`
	Shared   bool           `json:"shared,omitempty" doc:"Owed only through a shared set, such as every event."`
	Whole    string         `json:"whole,omitempty" doc:"Why everything was owed, if the result was whole."`
	Hops     []Hop          `json:"hops,omitempty" doc:"The path from the nearest change, if paths is set."`
}

// HotSpot contains a node's statistics over a window.
type HotSpot struct {
	Node      Node        `json:"node"`
	Score     int         `json:"score" doc:"The value that the list is ranked by."`
	Revisions int         `json:"revisions" doc:"Revisions that changed the construct, or owed the scenario or artifact."`
	Changes   int         `json:"changes"`
	Breaking  int         `json:"breaking"`
	Reach     int         `json:"reach" doc:"The most constructs that one of its changes reached."`
	Direct    int         `json:"direct" doc:"Revisions that owed it other than only through a shared set."`
	Last      RevisionRef `json:"last"`
}

// Coupling counts the revisions in which one group's changes reached another.
type Coupling struct {
	Source    Node        `json:"source"`
	Target    Node        `json:"target"`
	Revisions int         `json:"revisions"`
	Last      RevisionRef `json:"last"`
}

// TrendPoint contains the statistics of one revision.
type TrendPoint struct {
	Revision RevisionRef `json:"revision"`
	StepFigures
	Size ModelSize `json:"size"`
}

// SearchHit is a node whose id matches a search.
type SearchHit struct {
	Node    Node `json:"node"`
	Present bool `json:"present" doc:"False if only other revisions have the node."`
	Exact   bool `json:"exact,omitempty" doc:"True if the last term is the node's name, or its last segments."`
}
