package project

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/base/yamltree"
	"ripple/internal/delta"
)

// Parse reads the project file called name. The error for invalid content is a diag.List.
func Parse(name string, data []byte) (*Project, error) {
	document, diagnostics := yamltree.Parse(data)
	p, project := &parser{file: name, diagnostics: diagnostics}, &Project{}
	if diagnostics == nil {
		p.checkKeys(document, "the file", "systems")
		for _, entry := range p.readList(document.Get("systems")) {
			project.Systems = append(project.Systems, p.readSystem(&entry, project))
		}
	}
	if p.diagnostics != nil {
		return nil, p.diagnostics.WithFile(name, data).Sorted()
	}
	return project, nil
}

// readSystem reads one entry of `systems`, and checks that project has no system of its path or name yet.
func (p *parser) readSystem(node *yamltree.Node, project *Project) *System {
	p.checkKeys(node, "a system", "name", "path", "owners", "policy", "dependencies", "mirrors")
	system := &System{Name: p.readText(node.Get("name")), Policy: p.readPolicy(node.Get("policy")), Location: p.locate(node)}
	if strings.Contains(system.Name, "/") {
		p.addError(node.Get("name"), diag.InvalidValue, fmt.Sprintf("the name `%s` contains a slash", system.Name), "write `-` instead")
	}
	if text := p.readRequiredText(node, "path"); text != "" {
		system.Path = path.Clean(text)
		if !fs.ValidPath(system.Path) || strings.Contains(text, `\`) {
			p.addError(node.Get("path"), diag.InvalidValue, fmt.Sprintf("`%s` is not a path inside the repository", text),
				"write it from the repository root, with `/` between directories")
		}
	}
	for _, other := range project.Systems {
		if other.Path == system.Path && system.Path != "" || other.Name == system.Name && system.Name != "" {
			p.addError(node, diag.DuplicateDeclaration, fmt.Sprintf("the system on line %d has the same `path` or `name`", other.Location.Line),
				"list each specification once, under a name of its own")
			break
		}
	}
	for key, value := range p.readMapping(node.Get("owners")) {
		system.Owners = append(system.Owners, Ownership{p.readPattern(key), sliceutil.MapPointers(p.readRequiredList(value), p.readText)})
	}
	slices.SortFunc(system.Owners, func(a, b Ownership) int { return cmp.Compare(a.Text, b.Text) })
	for _, entry := range p.readList(node.Get("dependencies")) {
		from, other, to := p.readLink(&entry, "a dependency", "from", "to")
		system.Dependencies = append(system.Dependencies, Dependency{from, other, to, p.locate(&entry)})
	}
	for _, entry := range p.readList(node.Get("mirrors")) {
		copied, other, original := p.readLink(&entry, "a mirror", "type", "of")
		system.Mirrors = append(system.Mirrors, Mirror{copied, other, original, p.locate(&entry)})
	}
	return system
}

// readLink reads a mapping of localKey, `system` and remoteKey.
func (p *parser) readLink(node *yamltree.Node, noun, localKey, remoteKey string) (local, system, remote string) {
	p.checkKeys(node, noun, localKey, "system", remoteKey)
	return p.readRequiredText(node, localKey), p.readRequiredText(node, "system"), p.readRequiredText(node, remoteKey)
}

// readPolicy returns nil for an absent or empty policy.
func (p *parser) readPolicy(node *yamltree.Node) *Policy {
	p.checkKeys(node, "a policy", "type_uses", "open_enums", "open_outcomes", "transient_events", "levels")
	if node == nil || len(node.Items) == 0 {
		return nil
	}
	policy := &Policy{
		OpenEnums: p.readPatterns(node.Get("open_enums")), OpenOutcomes: p.readPatterns(node.Get("open_outcomes")),
		TransientEvents: p.readPatterns(node.Get("transient_events")),
	}
	declarable := (delta.Input | delta.Output | delta.Stored).Tokens()
	for key, value := range p.readMapping(node.Get("type_uses")) {
		use := TypeUse{Pattern: p.readPattern(key)}
		for _, item := range p.readRequiredList(value) {
			if bit := slices.Index(declarable, p.readChoice(&item, "use", declarable...)); bit >= 0 {
				use.Uses |= 1 << bit
			}
		}
		policy.TypeUses = append(policy.TypeUses, use)
	}
	slices.SortFunc(policy.TypeUses, func(a, b TypeUse) int { return cmp.Compare(a.Text, b.Text) })
	for _, entry := range p.readList(node.Get("levels")) {
		policy.Levels = append(policy.Levels, p.readLevelRule(&entry))
	}
	return policy
}

func (p *parser) readLevelRule(node *yamltree.Node) LevelRule {
	p.checkKeys(node, "an entry of `levels`", "rule", "subject", "level")
	ruleNames := sliceutil.Map(delta.RuleTable(), func(row delta.RuleRow) string { return row.Name })
	rule := LevelRule{Subject: Pattern{"*", p.locate(node)}, Rule: p.readChoice(node.Get("rule"), "rule", ruleNames...), Location: p.locate(node)}
	if p.requireKey(node, "level") {
		rule.Level = Level(p.readChoice(node.Get("level"), "level", string(LevelError), string(LevelWarning), string(LevelIgnore)))
	}
	if subject := node.Get("subject"); subject != nil {
		rule.Subject = p.readPattern(subject)
	} else if node.Kind == yamltree.Map && node.Get("rule") == nil {
		p.addError(node, diag.MissingKey, "an entry of `levels` has neither `rule` nor `subject`", "to match every change, write `subject: \"*\"`")
	}
	return rule
}
