// Package project reads ripple.yaml: a repository's systems, with their policies, owners and links to other
// systems. docs/project.md defines the file.
package project

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"ripple/internal/base/sliceutil"
)

// FileName is the name of the project file, at the root of a repository.
const FileName = "ripple.yaml"

// Location is a position in a project file.
type Location struct {
	File         string
	Line, Column int
}

func (l Location) String() string { return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column) }

// Project is the content of a project file.
type Project struct{ Systems []*System }

// ListSystems returns the systems of p, which may be nil.
func (p *Project) ListSystems() []*System { return cmp.Or(p, &Project{}).Systems }

// FindByPath returns the system at path, which is clean and relative to the repository root, or nil. p may be nil.
func (p *Project) FindByPath(path string) *System {
	return p.findSystem(func(s *System) bool { return s.Path == path })
}

// FindByName returns the system whose entry has the non-empty name, or nil. p may be nil.
func (p *Project) FindByName(name string) *System {
	return p.findSystem(func(s *System) bool { return name != "" && s.Name == name })
}

func (p *Project) findSystem(matches func(*System) bool) *System {
	if index := slices.IndexFunc(p.ListSystems(), matches); index >= 0 {
		return p.Systems[index]
	}
	return nil
}

// System is one entry of `systems`. Its methods accept a nil receiver, which is a system without an entry.
type System struct {
	// Name is the system's identity in a store. Empty means the name that the specification declares.
	Name string
	// Path is clean and relative to the repository root.
	Path         string
	Owners       []Ownership
	Policy       *Policy
	Dependencies []Dependency
	Mirrors      []Mirror
	Location     Location `json:"-"`
}

// Ownership assigns the constructs that match Pattern to Owners.
type Ownership struct {
	Pattern
	Owners []string
}

// Dependency states that the construct From depends on the construct To of System.
type Dependency struct {
	From, System, To string
	Location         Location `json:"-"`
}

// Mirror states that Type is a copy of the type Of in System.
type Mirror struct {
	Type, System, Of string
	Location         Location `json:"-"`
}

func (s *System) orEmpty() *System { return cmp.Or(s, &System{}) }

// GetName returns s.Name, or "" for a nil s.
func (s *System) GetName() string { return s.orEmpty().Name }

// GetPolicy returns the system's policy, or nil.
func (s *System) GetPolicy() *Policy { return s.orEmpty().Policy }

// FindOwners returns the sorted owners of the construct called name, from the most specific patterns that match.
func (s *System) FindOwners(name string) []string {
	return uniteOwners(findMostSpecific(s.orEmpty().Owners, name))
}

// ListOwners returns the sorted owners of all patterns.
func (s *System) ListOwners() []string { return uniteOwners(s.orEmpty().Owners) }

func uniteOwners(ownerships []Ownership) []string {
	return sliceutil.SortUnique(sliceutil.Map(ownerships, func(o Ownership) []string { return o.Owners })...)
}

// Fingerprint returns a hash of the entry's content without its locations, or "" for a nil entry.
func (s *System) Fingerprint() string {
	if s == nil {
		return ""
	}
	data, _ := json.Marshal(s, json.Deterministic(true)) // Parse admits only valid UTF-8, so there is no error
	return fmt.Sprintf("%x", sha256.Sum256(data))
}
