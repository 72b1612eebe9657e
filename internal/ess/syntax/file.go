// Package syntax parses one file of a specification into declarations with source positions.
//
// The structs are the language's grammar: their `ess` tags define each key, whether it is required,
// the format that introduced it and the pattern of its text (see keyRule). A file is parsed on its
// own, so whatever depends on the header is recorded in a [ParseReport] for the compiler to check.
package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
)

// Token is a string with its source position. An empty Text means that the key is absent.
type Token struct {
	Text string
	Pos  diag.Pos
}

// ParseReport contains the errors and header-dependent findings of one declaration, or of the rest of a file.
type ParseReport struct {
	Diagnostics diag.List
	Uses        []FormatUse
	Unknown     []UnknownContent
}

// FormatUse is an occurrence of a construct that requires the format ess/Since or later.
type FormatUse struct {
	Token
	Since int
}

// UnknownContent is an unknown key or value: an error under a known format, and residual content under a newer one.
type UnknownContent struct {
	Path       string // from the declaration or file, by key and item name
	Value      yamltree.Node
	Diagnostic diag.Diagnostic
}

// File is one file of a specification.
type File struct {
	System        Token              `ess:"system,is=qualified"`
	Format        Format             `ess:"format"`
	Version       Version            `ess:"version"`
	Domains       []Token            `ess:"domains,is=qualified"`
	Preconditions []Precondition     `ess:"preconditions,since=15"`
	Summary       model.OptionalText `ess:"summary"`
	Domain        Token              `ess:"domain,is=qualified"`
	Naming        model.Naming       `ess:"naming"`
	Topology      *Topology          `ess:"topology"`

	Types       declarationList[Type]         `ess:"types"`
	Entities    declarationList[Entity]       `ess:"entities"`
	Commands    declarationList[Command]      `ess:"commands"`
	Events      declarationList[Event]        `ess:"events"`
	Errors      declarationList[Error]        `ess:"errors"`
	Views       declarationList[View]         `ess:"views"`
	Actors      declarationList[Actor]        `ess:"actors"`
	Components  declarationList[Component]    `ess:"components"`
	Bindings    declarationList[Binding]      `ess:"bindings"`
	Conversions declarationList[Conversion]   `ess:"conversions"`
	Groups      declarationList[OutcomeGroup] `ess:"outcome_groups,since=12"`

	// Decls are the declarations of all the lists above, in source order.
	Decls []*Decl
	// Partial is true if, because of a parse error, the file may declare names that are not in Decls.
	Partial bool
	ParseReport
}

// Decl is one declaration. A conversion has the kind KindSystem, and an outcome group KindOutcome.
type Decl struct {
	Kind model.Kind
	Name Token
	Body Body
	ParseReport
}

// Body is a pointer to the struct of a declaration, such as *Entity.
type Body interface {
	getKindAndName() (model.Kind, Token)
}

// GetDiagnosticFamily returns the family in the error codes for declarations of the given kind.
func GetDiagnosticFamily(kind model.Kind) diag.Family {
	switch kind {
	case model.KindSystem:
		return diag.Spec
	case model.KindOutcome:
		return diag.Command
	default:
		return diag.Family(strings.ToUpper(kind.String()))
	}
}

// Parse parses the content of a file. After an error it still returns the part that it could decode.
func Parse(data []byte) *File {
	root, diagnostics := yamltree.Parse(data)
	if diagnostics != nil {
		return &File{Partial: true, ParseReport: ParseReport{Diagnostics: diagnostics}}
	}
	return decodeFile(root)
}

// DeclarationKeys are the top-level lists of named declarations. Their order has no effect on the model.
var DeclarationKeys = []string{"types", "entities", "commands", "events", "errors", "views", "actors", "components", "bindings"}

// Split parses a file except for its lists of declarations, which it returns in chunks for [ParseChunk].
// It returns nil if the file must be parsed whole. Positions are not those of data.
func Split(data []byte) (*File, []yamltree.Chunk) {
	root, chunks := yamltree.Split(data, DeclarationKeys)
	if root == nil {
		return nil, nil
	}
	return decodeFile(root), chunks
}

// ParseChunk returns a file with only the declarations of chunk, or nil if its file must be parsed whole.
func ParseChunk(chunk yamltree.Chunk) *File {
	list := chunk.Parse()
	if list == nil {
		return nil
	}
	return decodeFile(&yamltree.Node{Kind: yamltree.Map, Items: []yamltree.Node{{Kind: yamltree.String, Text: chunk.Key}, *list}})
}

func decodeFile(root *yamltree.Node) *File {
	file := new(File)
	if root.Kind != yamltree.Null {
		d := decoder{file: file, report: &file.ParseReport, family: diag.Spec, typeCache: map[string]*model.TypeRef{}}
		decodeInto(&d, root, file)
	}
	file.Partial = file.Diagnostics != nil || slices.ContainsFunc(file.Decls, func(d *Decl) bool { return d.Name.Text == "" && d.Kind != model.KindSystem })
	return file
}

// declarationList decodes a list of declarations of type T into File.Decls.
type declarationList[T any] struct{}

func (*declarationList[T]) decodeYAML(d *decoder, list *yamltree.Node) {
	if !d.expectKind(list, yamltree.List) {
		return
	}
	path := d.path
	for i := range list.Items {
		body := new(T)
		decl := &Decl{Body: any(body).(Body)} // File uses only types T that implement Body
		decl.Kind, _ = decl.Body.getKindAndName()
		d.report, d.family, d.path = &decl.ParseReport, GetDiagnosticFamily(decl.Kind), path[len(path):]
		decodeInto(d, &list.Items[i], body)
		_, decl.Name = decl.Body.getKindAndName()
		d.file.Decls = append(d.file.Decls, decl)
	}
	d.report, d.family, d.path = &d.file.ParseReport, diag.Spec, path
}

// Format is the N of a header's `ess/N`, or 0 if the key is absent.
type Format struct {
	Number int
	Pos    diag.Pos
}

func (f *Format) decodeYAML(d *decoder, n *yamltree.Node) {
	digits, prefixed := strings.CutPrefix(n.Text, "ess/")
	number, valid := parsePositiveInt(digits)
	if !prefixed || !valid {
		d.reportError(n.Pos, diag.UnsupportedFormatVersion, fmt.Sprintf("`%s` is not a specification format", n.Text),
			"write `format: ess/N`; to exclude a YAML file of another kind, list the specification's files in ess-inputs.yaml")
	}
	*f = Format{number, n.Pos}
}

// Version is a system's version, or 0 if the key is absent.
type Version Format

func (v *Version) decodeYAML(d *decoder, n *yamltree.Node) {
	number, valid := parsePositiveInt(strings.TrimPrefix(n.Text, "v"))
	if !valid {
		d.reportError(n.Pos, diag.InvalidValue, fmt.Sprintf("`%s` is not a version", n.Text), "write `v1`, `v2` and so on")
	}
	*v = Version{number, n.Pos}
}

// parsePositiveInt parses a positive 32-bit integer without a sign or a leading zero.
func parsePositiveInt(digits string) (int, bool) {
	number, err := strconv.ParseUint(digits, 10, 32)
	if err != nil || digits[0] == '0' {
		return 0, false
	}
	return int(number), true
}

// Precondition is a command that runs before scenarios.
type Precondition struct {
	Command Token      `ess:"command,required"`
	As      Token      `ess:"as"`
	Input   Pairs[Raw] `ess:"input"`
}

// Topology describes how components are deployed.
type Topology struct {
	Pos       diag.Pos        `ess:",position"`
	Workloads Pairs[Workload] `ess:"workloads"`
}

// Workload is the deployment of one component.
type Workload struct {
	Replicas *struct {
		Pos diag.Pos `ess:",position"`
		Min uint64   `ess:"min,required"`
		Max *uint64  `ess:"max"`
	} `ess:"replicas"`
	Stateless *bool           `ess:"stateless"`
	Requires  []Pairs[string] `ess:"requires"`
}

// Conversion permits a value of one type where another is expected.
type Conversion struct {
	From    TypeExpr `ess:"from,required"`
	To      TypeExpr `ess:"to,required"`
	Because string   `ess:"because,required"`
}

func (c *Conversion) getKindAndName() (model.Kind, Token) {
	if c.From.Ref == nil || c.To.Ref == nil {
		return model.KindSystem, Token{}
	}
	return model.KindSystem, Token{c.From.Ref.String() + " to " + c.To.Ref.String(), c.From.Pos}
}
