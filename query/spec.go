package query

import (
	"context"
	"errors"
	"io"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/artifact"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/model"
	"ripple/internal/source"
	"ripple/query/input"
)

type (
	// File is one source file, as in package ingest. Its path is relative to the specification's root.
	File = input.File
	// Hash is a SHA-256, such as a Model's digest.
	Hash = model.Hash
	// ConstructKind is the kind of a construct, such as type or command.
	ConstructKind = model.Kind
)

// Spec is one revision of a specification.
type Spec struct {
	// Name is a path on disk, or REF:PATH.
	Name string
	// Commit is set if the files came from git.
	Commit string
	// ChosenAs describes how Ripple selected the commit, if the caller did not name it.
	ChosenAs string
	Files    []File
	// Model is nil until the files are compiled.
	Model *Model

	// origin is zero if the caller built the Spec.
	origin source.Revision
}

func newSpec(r *source.Revision) *Spec {
	return &Spec{Name: r.Name, Commit: r.Commit, ChosenAs: r.ChosenAs, Files: r.Files, origin: *r}
}

// toRevision returns s.origin with the current values of the exported fields.
func (s *Spec) toRevision() *source.Revision {
	r := s.origin
	r.Name, r.Commit, r.ChosenAs, r.Files = s.Name, s.Commit, s.ChosenAs, s.Files
	return &r
}

// Compile reads and compiles a directory, a file, compiled JSON or git's REF:PATH.
// The error for an invalid specification is a *CompileError.
func Compile(ctx context.Context, name string) (*Spec, error) {
	revision, err := source.ReadRevision(ctx, name)
	if err != nil {
		return nil, convertReadError(err)
	}
	spec := newSpec(revision)
	if err := spec.compileFiles(compile.New()); err != nil {
		return nil, err
	}
	return spec, nil
}

// compileFiles sets s.Model.
func (s *Spec) compileFiles(compiler *compile.Compiler) error {
	compiled, err := compiler.Compile(s.Files)
	if diagnostics, invalid := errors.AsType[diag.List](err); invalid {
		return newCompileError(s.toRevision(), diagnostics)
	}
	if err == nil {
		s.Model = newModel(compiled)
	}
	return err
}

// ContractDigest returns the digest of the model's contract, as suites and generated files record it.
func (s *Spec) ContractDigest() string { return artifact.ContractDigest(s.Model.model).String() }

// Notes returns the compiler's notes about input that it only partly supports.
func (s *Spec) Notes() []string { return s.Model.model.Notes }

// Model is a compiled specification, byte for byte as ESS compiles it.
type Model struct {
	// Decls are the declarations, by kind and name.
	Decls []Decl

	model *model.Model
}

// Decl is one declaration of a Model.
type Decl struct{ Ref Ref }

// Ref names a construct of a Model. For an outcome or a transition, Name is its command or entity.
type Ref struct {
	Kind         ConstructKind
	Name, Member string
}

// String returns the kind and the name, such as "type a.b.Money".
func (r Ref) String() string { return model.Ref(r).String() }

// ModelHeader identifies the system that a Model specifies.
type ModelHeader struct {
	System  string
	Version uint64
}

func newModel(m *model.Model) *Model {
	return &Model{Decls: sliceutil.Map(m.Decls, func(decl *model.Decl) Decl { return Decl{Ref(decl.Ref)} }), model: m}
}

// System returns the system's name and version.
func (m *Model) System() ModelHeader {
	header := m.model.System()
	return ModelHeader{header.System, header.Version}
}

// Digest returns the SHA-256 that ESS identifies the model by.
func (m *Model) Digest() Hash { return m.model.Digest() }

// WritePretty writes the model as indented JSON.
func (m *Model) WritePretty(w io.Writer) error { return m.model.WritePretty(w) }

// WriteCompact writes the model as JSON without whitespace.
func (m *Model) WriteCompact(w io.Writer) error { return m.model.WriteCompact(w) }

// CompileError lists the errors of an invalid specification.
type CompileError struct {
	// Name is the specification's.
	Name      string
	FilesRead int
	// Diagnostics have paths that open from the working directory, or for a commit from the repository's top.
	Diagnostics []Diagnostic

	revision *source.Revision
	// list has paths relative to the specification's root.
	list diag.List
}

// Diagnostic is one error in a specification. File is empty if it has no single location.
type Diagnostic struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitzero"`
	Column int    `json:"column,omitzero"`
	// Source is the text of the line.
	Source  string    `json:"source,omitempty"`
	Name    diag.Name `json:"name"`
	Code    string    `json:"code"`
	Message string    `json:"message"`
	Hint    string    `json:"hint,omitempty"`
}

// String returns the diagnostic as the command line prints it.
func (d Diagnostic) String() string { return diag.Diagnostic(d).String() }

func newCompileError(revision *source.Revision, list diag.List) *CompileError {
	diagnostics := sliceutil.MapPointers(list.WithDirectory(revision.Root()), func(d *diag.Diagnostic) Diagnostic { return Diagnostic(*d) })
	return &CompileError{Name: revision.Name, FilesRead: len(revision.Files), Diagnostics: diagnostics, revision: revision, list: list}
}

func (e *CompileError) Error() string {
	return e.Name + " was refused:\n" + e.list.WithDirectory(e.revision.Root()).Error()
}

// convertReadError returns a *CompileError if err has diagnostics, and otherwise err.
func convertReadError(err error) error {
	if invalid, ok := errors.AsType[*source.RevisionError](err); ok {
		return newCompileError(invalid.Revision, invalid.Diagnostics)
	}
	return err
}
