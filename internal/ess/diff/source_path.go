package diff

import (
	"strings"

	"ripple/internal/delta"
)

// buildSourcePath returns the keys under which the source language declares the changed value.
// A kind's name is a noun for its member, if it has one, then an aspect, then a verb.
func buildSourcePath(change *delta.Change) []string {
	name := change.Kind.Name
	aspect := name[:max(0, strings.LastIndexByte(name, '-'))]
	if aspect == "" {
		return nil
	}
	var path []string
	for _, member := range memberSourceKeys {
		if tail, found := strings.CutPrefix(aspect, member.noun); found && (tail == "" || tail[0] == '-') {
			path, aspect = append(make([]string, 0, len(member.keys)+2), member.keys...), strings.TrimPrefix(tail, "-")
			break
		}
	}
	if change.Member != "" {
		path = append(path, change.Member)
	}
	keys, found := aspectSourceKeys[aspect]
	if !found {
		keys = strings.ReplaceAll(aspect, "-", "_")
	}
	if keys != "" {
		path = append(path, strings.Split(keys, ".")...)
	}
	return path
}

// memberSourceKeys maps the member noun of a kind name to the source keys of the member list.
var memberSourceKeys = [...]struct {
	noun string
	keys []string
}{
	{"field", []string{"fields"}},
	{"input", []string{"input"}},
	{"variant", []string{"variants"}},
	{"outcome", []string{"outcomes"}},
	{"identity", []string{"identity"}},
	{"transition", []string{"lifecycle", "transitions"}},
	{"terminal", []string{"lifecycle", "terminal"}},
	{"grant", []string{"may"}},
	{"view-grant", []string{"may"}},
	{"owns", []string{"owns", "domains"}},
	{"accepts", []string{"accepts", "commands"}},
	{"publishes", []string{"publishes", "events"}},
	{"step", []string{"steps"}},
	{"setting", []string{"settings"}},
	{"mapping", []string{"mapping"}},
	{"context-field", []string{"when", "context_fields"}},
	{"conversion", []string{"conversions"}},
	{"workload", []string{"workloads"}},
	{"replicas", []string{"workloads"}},
}

// aspectSourceKeys maps the aspect of a kind name to its dot-separated source keys, or to "" if it has none.
// Any other aspect is its own key, with underscores for hyphens.
var aspectSourceKeys = map[string]string{
	"order": "", "value": "", "domain": "", "observation": "", "decided-by-caller": "", "reason": "",
	"wire-name": "wire", "display-name": "display", "naming-summary": "naming.summary", "representation": "of",
	"union-tag": "tag", "reading-contract": "reading", "initial-state": "lifecycle.initial", "route": "from",
	"condition": "when", "response-payload": "payload", "error-payload": "payload", "set-effect": "affects",
	"replay": "replays", "accepts-nothing": "accepts", "response-undeclared-fields": "undeclared_fields",
	"ranking": "order_by", "grouping": "group_by", "reach": "reached_by", "event": "when.event", "cause": "when",
	"predicate": "when.where", "command": "invoke", "failure": "on_failure", "refusal-policy": "on_failure",
	"selection-plan": "selections",
}
