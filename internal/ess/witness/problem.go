package witness

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ripple/internal/ess/predicate"
)

// problem contains a variable for each path and free variable that a formula reads.
type problem struct {
	space            Space
	variables        map[string]*variable
	orderedVariables []*variable
	tests            map[*predicate.Node]*leafTest
	testsByJSON      map[string]*leafTest
	registered       map[*Formula]bool
	// invariants are those of the space and of the variables' types. They are not yet part of the formula.
	invariants []*predicate.Node
}

// leafTest is a leaf of a predicate.
type leafTest struct {
	left *variable
	// freeVariable represents a test that the values of left do not decide. reads lists every variable that the test reads.
	freeVariable *variable
	reads        []*variable
	// truthByValue caches the result for each value of left.
	truthByValue []predicate.Truth
}

// newProblem returns the problem for formula, and formula conjoined with the applicable type invariants.
func newProblem(space Space, formula *Formula) (*problem, *Formula) {
	p := &problem{
		space: space, variables: map[string]*variable{}, tests: map[*predicate.Node]*leafTest{},
		testsByJSON: map[string]*leafTest{}, registered: map[*Formula]bool{},
	}
	p.registerFormula(formula)
	// Only the invariants of the paths that formula reads apply: a recursive type has infinitely many.
	conjuncts := []*Formula{formula}
	for _, invariant := range slices.Clone(p.invariants) {
		if p.isDecidable(invariant) {
			p.registerPredicate(invariant)
			conjuncts = append(conjuncts, IsNotFalse(invariant))
		}
	}
	for _, v := range p.orderedVariables {
		if v.length != nil { // the length of each literal must be a candidate for the count
			for _, literal := range v.values {
				length := strconv.Itoa(utf8.RuneCountInString(literal.Text))
				v.length.values = append(v.length.values, predicate.Operand{Kind: predicate.Number, Text: length})
			}
		}
		if v.kind != enum {
			v.values = listRepresentatives(v.kind, v.values, v.isNonNegative)
		}
	}
	return p, All(conjuncts...)
}

// registerFormula creates the variables and tests that formula needs.
func (p *problem) registerFormula(formula *Formula) {
	if p.registered[formula] {
		return
	}
	p.registered[formula] = true
	switch formula.operator {
	case opPredicate:
		p.registerPredicate(formula.predicate)
	case opFreeVariable:
		p.getFreeVariable(formula.name)
	default:
		for _, operand := range formula.operands {
			p.registerFormula(operand)
		}
	}
}

// isConnective reports whether node is a constant or a logical operator, rather than a leaf test.
func isConnective(node *predicate.Node) bool { return node.Kind <= predicate.Not }

// isDecidable reports whether field values decide every test in node.
func (p *problem) isDecidable(node *predicate.Node) bool {
	if isConnective(node) {
		return !slices.ContainsFunc(node.Children, func(child *predicate.Node) bool { return !p.isDecidable(child) })
	}
	_, decided := p.getDecidableLiterals(node)
	return decided
}

// registerPredicate creates a test for each leaf of node. Equal leaves use the same test.
func (p *problem) registerPredicate(node *predicate.Node) {
	if isConnective(node) {
		for _, child := range node.Children {
			p.registerPredicate(child)
		}
		return
	}
	encoded := string(node.JSON())
	if p.testsByJSON[encoded] == nil {
		p.testsByJSON[encoded] = p.newTest(node, encoded)
	}
	p.tests[node] = p.testsByJSON[encoded]
}

// newTest returns the test for the leaf node, and adds its literals to the candidates of its variable.
func (p *problem) newTest(node *predicate.Node, encoded string) *leafTest {
	t := &leafTest{}
	if node.Left.Kind == predicate.Path && node.Left.Text != "" {
		t.left = p.getPathVariable(node.Left.Text)
	}
	for _, path := range node.Paths() {
		read := p.getPathVariable(strings.TrimSuffix(path, ".count"))
		read.readerCount++
		t.reads = append(t.reads, read)
	}
	literals, decided := p.getDecidableLiterals(node)
	switch {
	case !decided:
		t.freeVariable = p.getFreeVariable(encoded)
		t.freeVariable.optional = true // absent represents unknown
	case t.left.kind != enum:
		t.left.values = append(t.left.values, literals...)
	}
	return t
}

// getTestedLiterals returns the operands that a leaf tests a plain path against, and whether it is such a test.
func getTestedLiterals(node *predicate.Node) (literals []predicate.Operand, isLiteralTest bool) {
	if node.Left.Kind != predicate.Path || node.Left.Text == "" || node.Trimmed || node.AsTimestamp {
		return nil, false
	}
	switch node.Kind {
	case predicate.Defined:
	case predicate.Truthy:
		literals = []predicate.Operand{{Kind: predicate.Bool, Text: "true"}}
	case predicate.Compare:
		literals = []predicate.Operand{node.Right}
	case predicate.AnyOf, predicate.NoneOf:
		literals = node.Values
	default:
		return nil, false
	}
	return literals, true
}

// getDecidableLiterals returns the literals that a leaf tests its path against, and whether the path's values decide it.
func (p *problem) getDecidableLiterals(node *predicate.Node) (literals []predicate.Operand, decided bool) {
	literals, isLiteralTest := getTestedLiterals(node)
	if !isLiteralTest {
		return nil, false
	}
	left := p.getPathVariable(node.Left.Text)
	return literals, !slices.ContainsFunc(literals, func(literal predicate.Operand) bool { return !left.canDecide(literal, isOrdering(node)) })
}

// isOrdering reports whether node compares with <, <=, > or >=.
func isOrdering(node *predicate.Node) bool {
	return node.Kind == predicate.Compare && strings.ContainsAny(node.Op, "<>")
}

func (p *problem) addVariable(v *variable) *variable {
	v.valueIndex = unassigned
	p.variables[v.name] = v
	p.orderedVariables = append(p.orderedVariables, v)
	return v
}

const freeVariablePrefix = "?"

// getFreeVariable returns the free variable name, and creates it on first use.
func (p *problem) getFreeVariable(name string) *variable {
	if v := p.variables[freeVariablePrefix+name]; v != nil {
		return v
	}
	return p.addVariable(&variable{name: freeVariablePrefix + name, kind: boolean})
}

// getPathVariable returns the variable for path, and creates it and those of its prefixes on first use.
func (p *problem) getPathVariable(path string) *variable {
	if v := p.variables[path]; v != nil {
		return v
	}
	space := p.space
	if space.Stored != nil && space.Stored.Resolves(path) {
		space = *space.Stored
	}
	resolved := space.resolvePath(path)
	if resolved.kind == missing {
		if space.Absent == nil || !space.Absent(path) {
			resolved.kind = opaque
		}
		resolved.optional = true
	}
	v := &variable{name: path, kind: resolved.kind, optional: resolved.optional, isNonNegative: resolved.isCount}
	for _, variant := range resolved.variants {
		v.values = append(v.values, predicate.Operand{Kind: predicate.Text, Text: variant.Name})
	}
	if dot := strings.LastIndexByte(path, '.'); dot >= 0 && space.Resolves(path[:dot]) {
		outer := p.getPathVariable(path[:dot])
		if v.parent = outer.parent; outer.optional {
			v.parent = outer
		}
		if outer.kind == text && v.kind == integer {
			outer.length = v
		}
	}
	p.invariants = append(p.invariants, resolved.invariants...)
	for _, invariant := range space.Invariants {
		if slices.Contains(invariant.Paths(), path) {
			p.invariants = append(p.invariants, invariant)
		}
	}
	return p.addVariable(v)
}
