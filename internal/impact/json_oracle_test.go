package impact_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"ripple/internal/dev/testutil"
	"ripple/internal/ess/model"
)

// jsonModel is the soundness oracle's reading of a compiled model. It works on untyped JSON, by ESS's
// published tables of slices and artifacts, and uses none of Ripple's graph, walks or inventories.
type jsonModel struct {
	header string
	// content is each construct's JSON, less domains' member lists and default spellings.
	content map[string]string
	// uses leads from a construct to what it refers to, and brings from a parent to its members.
	uses, brings map[string][]string
	seeds        map[string][]string // by artifact
	shared       map[string][]string // the seeds common to all artifacts of a directory
}

type object = map[string]any

var families = map[string]string{
	"domains": "domain", "types": "type", "entities": "entity", "commands": "command", "events": "event",
	"errors": "error", "views": "view", "actors": "actor", "bindings": "binding", "components": "component",
}

// selectValues returns the values under a path of keys, going through lists.
func selectValues(value any, path string) []any {
	key, rest, _ := strings.Cut(path, ".")
	switch v := value.(type) {
	case nil:
		return nil
	case []any:
		var found []any
		for _, item := range v {
			found = append(found, selectValues(item, path)...)
		}
		return found
	case object:
		if path != "" {
			return selectValues(v[key], rest)
		}
	}
	if path != "" {
		return nil
	}
	return []any{value}
}

func prefixKind(kind string, values []any) []string {
	var names []string
	for _, value := range values {
		names = append(names, kind+" "+value.(string))
	}
	return names
}

func findTypeNames(value any) []string {
	var names []string
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			names = append(names, findTypeNames(item)...)
		}
	case object:
		if v["kind"] == "declared" {
			return []string{"type " + v["name"].(string)}
		}
		return findTypeNames(slices.Collect(maps.Values(v)))
	}
	return names
}

// removeDefaultNames drops a wire or display name that only spells out the default.
func removeDefaultNames(value any, isError bool) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			removeDefaultNames(item, false)
		}
	case object:
		name, _ := v["name"].(string)
		naming, nested := v["naming"].(object)
		if !nested {
			naming = v
		}
		short := name[strings.LastIndex(name, ".")+1:]
		if naming["display"] == short {
			delete(naming, "display")
		}
		if isError && naming["wire"] == name || !isError && naming["wire"] == short {
			delete(naming, "wire")
		}
		if nested && len(naming) == 0 {
			delete(v, "naming")
		}
		removeDefaultNames(slices.Collect(maps.Values(v)), false)
	}
}

func readJSONModel(m *model.Model) *jsonModel {
	var text bytes.Buffer
	var top object
	testutil.ValueOrPanic(0, m.WriteCompact(&text))
	testutil.ValueOrPanic(0, json.Unmarshal(text.Bytes(), &top))
	p := &jsonModel{content: map[string]string{}, uses: map[string][]string{}, brings: map[string][]string{}, seeds: map[string][]string{}}
	all := map[string][]string{}
	for family, kind := range families {
		for name, declaration := range top[family].(object) {
			removeDefaultNames(declaration, kind == "error")
			p.addDeclaration(top, kind, name, declaration.(object))
			if all[kind] = append(all[kind], kind+" "+name); len(selectValues(declaration, "outcomes.one_time_response")) > 0 {
				all["one-time"] = append(all["one-time"], kind+" "+name)
			}
		}
	}
	p.header = string(testutil.ValueOrPanic(json.Marshal([]any{top["conversions"], top["naming"], top["summary"], top["version"], top["workloads"]})))
	p.addArtifacts(top, all)
	return p
}

func (p *jsonModel) addDeclaration(top object, kind, name string, d object) {
	self := kind + " " + name
	use := func(from string, lists ...[]string) { p.uses[from] = append(p.uses[from], slices.Concat(lists...)...) }
	member := func(kind string, m object) string {
		id := kind + " " + name + "/" + m["name"].(string)
		p.content[id], p.brings[self] = string(testutil.ValueOrPanic(json.Marshal(m))), append(p.brings[self], id)
		use(id, []string{self})
		return id
	}
	use(self, findTypeNames([]any{d["body"], d["identity"], d["fields"], d["input"], d["response"], d["params"]}),
		findTypeNames(selectValues(d, "mapping.target_type")), findTypeNames(selectValues(d, "periodic.context")), findTypeNames(selectValues(d, "periodic.read")),
		prefixKind("type", selectValues(d, "state_type")), prefixKind("type", selectValues(d, "shape")), prefixKind("entity", selectValues(d, "source")), prefixKind("entity", selectValues(d, "relations.target")),
		prefixKind("command", slices.Concat(selectValues(d, "may"), selectValues(d, "command"), selectValues(d, "accepts"))), prefixKind("domain", selectValues(d, "owns")),
		prefixKind("event", slices.Concat(selectValues(d, "event"), selectValues(d, "escalation"), selectValues(d, "publishes"))),
		prefixKind("component", selectValues(d, "periodic.host.owner")), prefixKind("view", slices.Concat(selectValues(d, "cli.views"), selectValues(d, "cli.groups.views"))))
	for _, types := range selectValues(d, "mapping.value.types") {
		use(self, prefixKind("type", slices.Collect(maps.Values(types.(object)))))
	}
	for _, domain := range selectValues(d, "owns") {
		if d["reached_by"] == "network" {
			use(self, prefixKind("view", selectValues(top["domains"].(object)[domain.(string)], "views")))
		}
	}
	for _, relation := range selectValues(d, "relations") {
		if r := relation.(object); r["kind"] == "owns" {
			use("entity "+r["target"].(string), []string{self})
		}
	}
	for _, transition := range selectValues(d, "lifecycle.transitions") {
		member("transition", transition.(object))
	}
	for _, o := range selectValues(d, "outcomes") {
		id := member("outcome", o.(object))
		use(id, prefixKind("event", selectValues(o, "emits")), prefixKind("error", selectValues(o, "error")), prefixKind("entity", selectValues(o, "subject.entity")))
		for _, move := range selectValues(o, "subject.transition.name") {
			use(id, []string{"transition " + selectValues(o, "subject.entity")[0].(string) + "/" + move.(string)})
		}
		for _, origin := range selectValues(o, "replays.origin") {
			use(id, []string{"outcome " + name + "/" + origin.(string)})
		}
	}
	if kind == "domain" {
		d = maps.Clone(d)
		for family, memberKind := range families {
			for _, id := range prefixKind(memberKind, selectValues(d, family)) {
				use(id, []string{self})
			}
			delete(d, family)
		}
	}
	p.content[self] = string(testutil.ValueOrPanic(json.Marshal(d)))
}

func (p *jsonModel) addArtifacts(top object, all map[string][]string) {
	everything := slices.Concat(slices.Collect(maps.Values(all))...)
	for _, path := range strings.Split("docs/index.md,docs/interactions.md,docs/crossings.md,docs/topology.md,site/index.html,"+
		"site/interactions.html,site/crossings.html,site/topology.html,site/assets/style.css,site/assets/mermaid.min.js,"+
		"site/assets/mermaid.LICENSE,conformance suite,workspace rust", ",") {
		p.seeds[path] = everything
	}
	pages := slices.Concat(all["binding"], all["component"])
	p.shared = map[string][]string{
		"docs/domains": pages, "site/domains": pages,
		"openapi": slices.Concat(all["actor"], all["binding"], all["one-time"]), "asyncapi": slices.Concat(pages, all["command"]),
	}
	for family, kind := range families {
		for name, d := range top[family].(object) {
			self := []string{kind + " " + name}
			switch kind {
			case "domain":
				seeds := slices.Concat(self, pages)
				for members, memberKind := range families {
					seeds = append(seeds, prefixKind(memberKind, selectValues(d, members))...)
				}
				page := strings.ReplaceAll(name, ".", "-")
				p.seeds["docs/domains/"+page+".md"], p.seeds["site/domains/"+page+".html"] = seeds, seeds
			case "component":
				p.seeds["openapi/"+name+".yaml"] = slices.Concat(self, p.shared["openapi"])
				p.seeds["asyncapi/"+name+".yaml"] = p.shared["asyncapi"]
			case "type", "entity", "command", "event", "error":
				p.seeds["schema/"+family+"/"+name+".schema.json"] = self
				if len(selectValues(d, "response")) > 0 {
					p.seeds["schema/responses/"+name+".schema.json"] = self
				}
			}
		}
	}
}

func (p *jsonModel) listDependencies(from string, inSlice bool) []string {
	if inSlice {
		return slices.Concat(p.uses[from], p.brings[from])
	}
	return p.uses[from]
}

func (p *jsonModel) hasEdge(from, to string, inSlice bool) bool {
	return slices.Contains(p.listDependencies(from, inSlice), to)
}

func (p *jsonModel) mentionsName(construct, name string) bool {
	return strings.Contains(p.content[construct], name)
}

// computeDistances walks forward from the starts, on the union of the models.
func computeDistances(starts []string, inSlice bool, models ...*jsonModel) map[string]int {
	found := map[string]int{}
	for hops, level := 0, starts; len(level) > 0; hops++ {
		var following []string
		for _, node := range level {
			if _, seen := found[node]; !seen {
				found[node] = hops
				for _, p := range models {
					following = append(following, p.listDependencies(node, inSlice)...)
				}
			}
		}
		level = following
	}
	return found
}

func computeDistance(starts []string, end string, inSlice bool, models ...*jsonModel) (hops int, joined bool) {
	if slices.Contains(starts, end) {
		return 0, true
	}
	hops, joined = computeDistances(starts, inSlice, models...)[end]
	return hops, joined
}

// findChangedArtifacts returns the artifacts of either model whose slice is not the same in both.
func findChangedArtifacts(old, next *jsonModel) []string {
	slice := func(p *jsonModel, path string) map[string]string {
		members := map[string]string{"": p.header}
		for member := range computeDistances(p.seeds[path], true, p) {
			members[member] = p.content[member]
		}
		return members
	}
	paths := maps.Clone(old.seeds)
	maps.Copy(paths, next.seeds)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(paths)), func(path string) bool { return maps.Equal(slice(old, path), slice(next, path)) })
}
