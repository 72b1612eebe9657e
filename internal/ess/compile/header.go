package compile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/sliceutil"
	"ripple/internal/base/yamltree"
	"ripple/internal/ess/model"
	"ripple/internal/ess/syntax"
)

// findHeader returns the first file that has `system`, and the context that it defines for all declarations.
func findHeader(files []*file) (*file, headerContext) {
	// Without a header, assume the newest format, so that format errors do not follow from the missing header.
	headerFile, context := &file{File: new(syntax.File)}, headerContext{format: NewestFormat}
	for _, f := range files {
		if headerFile.System.Text == "" && f.System.Text != "" {
			if headerFile = f; f.Diagnostics == nil { // otherwise the name itself may be invalid
				context.system = f.System.Text
			}
			if f.Format.Pos.Line == 0 || f.Format.Number > 0 {
				context.format = max(1, f.Format.Number)
			}
		}
		context.partial = context.partial || f.Partial
	}
	for _, f := range files {
		// An unknown top-level list, such as `evnets`, may contain declarations.
		context.partial = context.partial || context.format <= NewestFormat && slices.ContainsFunc(f.Unknown, func(u syntax.UnknownContent) bool {
			return u.Value.Kind == yamltree.List && !strings.Contains(u.Path, "/")
		})
	}
	return headerFile, context
}

// compileHeader compiles the keys outside the declarations, and merges the extras of results into them.
func (r *resolver) compileHeader(files []*file, results []*unitResult) model.Declaration {
	headerFile := r.unit.file
	h := &model.Header{System: headerFile.System.Text, Version: uint64(max(1, headerFile.Version.Number)), Summary: headerFile.Summary}
	var topology *file
	for _, f := range files {
		r.unit.file = f
		r.checkFile(headerFile)
		if f.Topology == nil {
			continue
		}
		if topology != nil {
			r.reportError(syntax.Token{Pos: f.Topology.Pos}, diag.DuplicateDeclaration, "the first is in "+topology.path+": merge the two", "a second file has a `topology`")
		}
		topology, h.Workloads = f, r.compileWorkloads(f.Topology)
	}
	r.unit.file = headerFile
	if headerFile.System.Text == "" && !r.partial {
		if len(files) > 0 {
			r.unit.file = files[0]
		}
		r.reportMissing(diag.Pos{Line: 1, Column: 1}, "add `system: <name>` and `format: ess/N` to one file; if this file is part of a specification, pass its directory", "no file has a `system` header")
	}
	r.checkDomainList(headerFile, files)
	h.Preconditions = sliceutil.MapPointers(headerFile.Preconditions, r.compilePrecondition)
	for _, res := range results {
		if res.extras != nil {
			r.mergeExtras(h, res.extras)
		}
	}
	slices.SortFunc(h.Conversions, func(a, b model.Conversion) int {
		return cmp.Or(compareTypes(&a.From, &b.From), compareTypes(&a.To, &b.To))
	})
	return h
}

func (r *resolver) mergeExtras(h *model.Header, extras *resultExtras) {
	if extras.conversion != nil {
		h.Conversions = append(h.Conversions, *extras.conversion)
	}
	if extras.lenientStruct != "" {
		h.UndeclaredFieldsIgnored = append(h.UndeclaredFieldsIgnored, extras.lenientStruct)
	}
	if extras.shorthand != nil {
		h.Shorthands = append(h.Shorthands, *extras.shorthand)
	}
	// Remaining residual content belongs to a conversion or an outcome group, which have no model entry.
	r.ensureExtras().residual = append(r.ensureExtras().residual, extras.residual...)
}

// checkFile checks the keys of the current file that are not declarations.
func (r *resolver) checkFile(headerFile *file) {
	f := r.unit.file
	r.checkParseReport(&syntax.ParseReport{Diagnostics: f.Diagnostics, Uses: f.Uses})
	for i := range f.Unknown {
		if unknown := &f.Unknown[i]; !belongsToDomain(f, unknown) {
			r.keepTopLevelResidual(f, unknown)
		}
	}
	switch {
	case f == headerFile:
	case f.System.Text != "":
		r.reportError(f.System, diag.DuplicateDeclaration,
			fmt.Sprintf("the first is in %s; if this is another specification, move it out or list the files in ess-inputs.yaml", headerFile.path),
			"a second file has a `system` header")
	case f.Diagnostics == nil:
		positions := []diag.Pos{f.Format.Pos, f.Version.Pos, {}, {}}
		if len(f.Domains) > 0 {
			positions[2] = f.Domains[0].Pos
		}
		if len(f.Preconditions) > 0 {
			positions[3] = f.Preconditions[0].Command.Pos
		}
		for i, key := range [...]string{"format", "version", "domains", "preconditions"} {
			if positions[i].Line > 0 && headerFile.System.Text != "" {
				r.reportMissing(positions[i], "move it to "+headerFile.path, "`%s` belongs in the file that has `system`", key)
			}
		}
	}
}

// belongsToDomain reports whether unknown content outside the declarations of f belongs to its domain.
func belongsToDomain(f *file, unknown *syntax.UnknownContent) bool {
	return f.Domain.Text != "" && !strings.HasPrefix(unknown.Path, "topology/") && !strings.HasPrefix(unknown.Path, "preconditions/")
}

// checkDomainList checks that the header's `domains`, if present, equals the set of declared domains.
func (r *resolver) checkDomainList(headerFile *file, files []*file) {
	if len(headerFile.Domains) == 0 {
		return
	}
	listed := make(map[string]bool, len(headerFile.Domains))
	for _, name := range headerFile.Domains {
		listed[name.Text] = true
		if len(files) > 1 || r.isDeclared(model.KindDomain, name.Text) {
			r.requireDeclaration(model.KindDomain, name)
		} else if !r.partial {
			r.reportError(name, diag.UndeclaredReference, "only this file was read: to read the other files, pass their directory", "no domain is named `%s`", name.Text)
		}
	}
	for _, f := range files {
		if r.unit.file = f; f.Domain.Text != "" && !listed[f.Domain.Text] {
			listed[f.Domain.Text] = true
			r.reportConflict(f.Domain.Pos, "add it to `domains` in "+headerFile.path, "the header does not list the domain `%s`", f.Domain.Text)
		}
	}
	r.unit.file = headerFile
}

func (r *resolver) compileWorkloads(topology *syntax.Topology) model.Object[model.Workload] {
	first := len(r.diagnostics)
	workloads := model.Object[model.Workload](sliceutil.MapPointers(topology.Workloads, r.compileWorkload))
	for i := first; i < len(r.diagnostics); i++ {
		r.diagnostics[i].Code = strings.Replace(r.diagnostics[i].Code, string(diag.Spec), string(diag.Topology), 1)
	}
	return workloads.Sorted()
}

func (r *resolver) compileWorkload(source *syntax.Pair[syntax.Workload]) model.Entry[model.Workload] {
	r.requireDeclaration(model.KindComponent, source.Key)
	w := model.Workload{Component: source.Key.Text, Replicas: model.Replicas{Min: 1}, Stateless: source.Value.Stateless == nil || *source.Value.Stateless}
	if replicas := source.Value.Replicas; replicas != nil {
		w.Replicas = model.Replicas{Min: replicas.Min, Max: replicas.Max}
		if replicas.Min < 1 || replicas.Max != nil && *replicas.Max < replicas.Min {
			r.reportConflict(replicas.Pos, "write `min` of at least 1, and `max` of at least `min`", "the bounds of `replicas` are invalid")
		}
	}
	for _, pairs := range source.Value.Requires {
		for _, pair := range pairs {
			w.Requires = append(w.Requires, model.Requirement{Kind: pair.Key.Text, Name: pair.Value})
		}
	}
	slices.SortFunc(w.Requires, func(a, b model.Requirement) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name))
	})
	return newEntry(w.Component, w)
}

func (r *resolver) compileConversion(c *syntax.Conversion) {
	r.ensureExtras().conversion = &model.Conversion{From: *r.compileTypeExpr(c.From), To: *r.compileTypeExpr(c.To), Because: c.Because}
	r.prefixResidualPaths("conversions/")
}

// prefixResidualPaths prefixes the unit's residual paths with listKey and its name, for merging into the header.
func (r *resolver) prefixResidualPaths(listKey string) {
	if r.extras == nil {
		return
	}
	for i := range r.extras.residual {
		r.extras.residual[i].path = listKey + r.unit.Name.Text + "/" + r.extras.residual[i].path
	}
}
