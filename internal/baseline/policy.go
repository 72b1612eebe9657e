package baseline

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"ripple/internal/project"
)

// Policy is the entry of ripple.yaml that applies to a Pair.
type Policy struct {
	// System is nil if there is no entry.
	System *project.System
	// Warning is set if the after revision has another policy, which does not apply.
	Warning string
	// Err is why the file could not be read. It matters only under the strict rules.
	Err error
}

// policyFile is the project file whose policies apply: the one at path if that is set, else the one in commit.
type policyFile struct {
	project      *project.Project
	path, commit string
	err          error
	// movedPaths maps a path in the merge base to the path in commit, if the base branch has moved its specification.
	movedPaths map[string]string
}

// readPolicies reads the file at path, or if path is "" the ripple.yaml of the commit whose policies apply.
func (p *planner) readPolicies(path string) policyFile {
	file := policyFile{path: path, commit: p.before.Commit}
	if p.Base != nil {
		file.commit = cmp.Or(p.Base.Tip, p.Base.Head)
	}
	if path == "" {
		trusted := p.openSide(file.commit)
		if file.project = trusted.project; trusted.projectErr != nil {
			file.err = fmt.Errorf("cannot use the %s of commit %.12s, which --policy FILE overrides:\n%w", project.FileName, file.commit, trusted.projectErr)
		}
		return file
	}
	data, err := os.ReadFile(path)
	if err == nil {
		file.project, err = project.Parse(filepath.ToSlash(path), data)
	}
	if err != nil {
		file.err = fmt.Errorf("cannot use --policy %s:\n%w", path, err)
	}
	return file
}

// assignPolicy sets the Name and the Policy of pair. before and after are the project files of its revisions.
func (f policyFile) assignPolicy(pair *Pair, before, after *project.Project) {
	oldPath := pair.Path
	if pair.Before != nil && pair.Before.Commit != "" {
		oldPath = pair.Before.Path
	}
	// A name in after selects no entry, because a pull request could claim another system's policy.
	oldName, edited := before.FindByPath(oldPath).GetName(), after.FindByPath(pair.Path)
	system := cmp.Or(f.project.FindByName(oldName), f.project.FindByPath(oldPath),
		f.project.FindByPath(cmp.Or(f.movedPaths[oldPath], pair.Path)))
	pair.Policy = Policy{System: system, Err: f.err}
	pair.Name = cmp.Or(system.GetName(), oldName, edited.GetName())
	if f.path == "" && edited != nil && !hasEqualPolicy(edited, before.FindByPath(oldPath)) && !hasEqualPolicy(edited, system) {
		pair.Policy.Warning = fmt.Sprintf("%s: the policy of commit %.12s applies, not this edited one: to try it, pass --policy %s",
			edited.Location, f.commit, project.FileName)
	}
}

// findFallback returns the entry of a --policy file for a pair whose path it does not list: the only entry,
// else the one that has the system's name.
func (f policyFile) findFallback(pair *Pair) Policy {
	switch len(f.project.Systems) {
	case 0:
		return Policy{}
	case 1:
		return Policy{System: f.project.Systems[0]}
	}
	name := pair.FindName()
	if system := f.project.FindByName(name); system != nil {
		return Policy{System: system}
	}
	return Policy{Warning: fmt.Sprintf("%s has no system with the path %s or the name %q, so no policy applies", f.path, pair.Path, name)}
}

func hasEqualPolicy(a, b *project.System) bool {
	return (&project.System{Policy: a.GetPolicy()}).Fingerprint() == (&project.System{Policy: b.GetPolicy()}).Fingerprint()
}
