package predicate

import (
	"slices"
	"strings"

	"ripple/internal/base/diag"
	"ripple/internal/base/yamltree"
)

// Parse parses a predicate in string or structured form. Its error is an [*Error].
func Parse(value *yamltree.Node) (*Node, error) { return parser{}.parsePredicate(value) }

// ParseText parses a predicate in string form.
func ParseText(text string) (*Node, error) { return parseStringForm(text, nil, diag.Pos{}) }

// parser is the parsing context at one nesting depth.
type parser struct {
	binders []string
	depth   int
	// fromModel is true for the JSON of a compiled model, which may nest deeper than its source.
	fromModel bool
}

func (p parser) parsePredicate(value *yamltree.Node) (*Node, error) {
	if p.depth++; p.depth > MaxDepth && !p.fromModel {
		return nil, newParseError(value.Pos, "flatten the groups", "the predicate's nesting depth exceeds %d", MaxDepth)
	}
	switch value.Kind {
	case yamltree.Bool, yamltree.String:
		return parseStringForm(value.Text, p.binders, value.Pos)
	case yamltree.List:
		return p.parseGroup(All, value)
	case yamltree.Map:
		return parseConjunction(value, p.parseEntry)
	default:
		return nil, newParseError(value.Pos, "write a comparison such as `total > 0`, a list or a mapping", "%s is not a predicate", value.Kind)
	}
}

// listItems returns the items of a list, or any other value as the only item.
func listItems(value *yamltree.Node) []yamltree.Node {
	if value.Kind == yamltree.List {
		return value.Items
	}
	return []yamltree.Node{*value}
}

func (p parser) parseGroup(kind Kind, value *yamltree.Node) (*Node, error) {
	items := listItems(value)
	children := make([]*Node, len(items))
	for i := range items {
		var err error
		if children[i], err = p.parsePredicate(&items[i]); err != nil {
			return nil, err
		}
	}
	return Group(kind, children...), nil
}

// parseConjunction parses the entries of mapping in byte order of their keys, and joins them under All.
func parseConjunction(mapping *yamltree.Node, parseEntry func(key, value *yamltree.Node) (*Node, error)) (*Node, error) {
	entries := slices.SortedFunc(slices.Chunk(mapping.Items, 2), func(a, b []yamltree.Node) int { return strings.Compare(a[0].Text, b[0].Text) })
	children := make([]*Node, len(entries))
	for i, entry := range entries {
		var err error
		if children[i], err = parseEntry(&entry[0], &entry[1]); err != nil {
			return nil, err
		}
	}
	return Group(All, children...), nil
}

func negateResult(node *Node, err error) (*Node, error) {
	if err != nil {
		return nil, err
	}
	return Negate(node), nil
}

func (p parser) parseEntry(key, value *yamltree.Node) (*Node, error) {
	// A compiled model encodes a group only as a list under `all` or `any`, so a mapping under a group keyword tests a field.
	switch keyword := key.Text; {
	case p.fromModel && value.Kind == yamltree.Map && slices.Contains([]string{"all", "and", "all_of", "any", "or", "none", "none_of_these"}, keyword):
		return p.parseConstraint(Node{Left: Operand{Kind: Path, Text: keyword}}, value)
	case keyword == "all" || keyword == "and" || keyword == "all_of":
		return p.parseGroup(All, value)
	case keyword == "any" || keyword == "or":
		return p.parseGroup(Any, value)
	case keyword == "none" || keyword == "none_of_these":
		return negateResult(p.parseGroup(Any, value))
	case keyword == "not":
		return negateResult(p.parsePredicate(value))
	case keyword == "forall":
		return p.parseQuantifier(Forall, value)
	case keyword == "exists":
		return p.parseQuantifier(Exists, value)
	case keyword == "distinct" && value.Get("as") != nil:
		return parseDistinct(value)
	case keyword == "compare" && value.Get("left") != nil:
		return p.parseCompareMapping(value)
	case keyword == "window" && value.Get("at") != nil:
		return parseWindow(value)
	case IsPath(keyword):
		return p.parseConstraint(Node{Left: Operand{Kind: Path, Text: keyword}, Pos: key.Pos}, value)
	default:
		return nil, newParseError(key.Pos, "a key is `all`, `any`, `not`, `none`, `forall`, `exists` or a path", "%q is not a path", keyword)
	}
}

// parseConstraint parses the value under a path key. test.Left is that path.
func (p parser) parseConstraint(test Node, value *yamltree.Node) (*Node, error) {
	switch value.Kind {
	case yamltree.Map:
		return parseConjunction(value, func(key, operand *yamltree.Node) (*Node, error) { return p.parseOperator(test, key, operand) })
	case yamltree.List:
		return p.parseMembership(test, AnyOf, value)
	default:
		var err error
		test.Kind, test.Op = Compare, "=="
		test.Right, err = parseLiteralNode(value, test.Left.Text)
		return &test, err
	}
}

const operatorKeywords = "eq ne lt lte gt gte any_of none_of exists truthy starts_with ends_with contains equals_ignore_case in_ignore_case trimmed"

// parseOperator completes test with one `key: operand` entry of a constraint.
func (p parser) parseOperator(test Node, key, operand *yamltree.Node) (node *Node, err error) {
	if test.Op = findOperatorSymbol(key.Text); test.Op != "" {
		test.Kind = Compare
		test.Right, err = p.parseOperand(operand, test.Left.Text)
		return &test, err
	}
	switch key.Text {
	case "any_of", "in", "one_of":
		return p.parseMembership(test, AnyOf, operand)
	case "none_of", "not_in":
		return p.parseMembership(test, NoneOf, operand)
	case "exists", "defined":
		if test.Kind = Defined; operand.Kind != yamltree.Bool {
			return nil, newParseError(operand.Pos, "", "`%s` takes true or false", key.Text)
		} else if operand.Text == "false" {
			return Negate(&test), nil
		}
		return &test, nil
	case "truthy":
		test.Kind = Truthy
		return &test, nil
	case "starts_with", "ends_with", "contains", "equals_ignore_case", "in_ignore_case":
		return parseTextTest(test, key.Text, operand)
	case "trimmed":
		return p.parseTrimmed(test, operand)
	default:
		hint := diag.SuggestName(key.Text, strings.FieldsSeq(operatorKeywords), "the valid operators are "+strings.ReplaceAll(operatorKeywords, " ", ", "))
		return nil, newParseError(key.Pos, hint, "%q is not an operator", key.Text)
	}
}

func (p parser) parseMembership(test Node, kind Kind, value *yamltree.Node) (*Node, error) {
	test.Kind = kind
	for _, item := range listItems(value) {
		member, err := parseLiteralNode(&item, test.Left.Text)
		if err != nil {
			return nil, err
		}
		// Under `trimmed`, and in a compiled model, a string is not parsed again as a literal.
		if item.Kind == yamltree.String && (test.Trimmed || p.fromModel) {
			member = Operand{Kind: Text, Text: item.Text}
		}
		test.Values = append(test.Values, member)
	}
	return &test, nil
}

func parseTextTest(test Node, op string, value *yamltree.Node) (*Node, error) {
	test.Kind, test.Op = TextTest, op
	if (op == "in_ignore_case") != (value.Kind == yamltree.List) {
		return nil, newParseError(value.Pos, "", "`in_ignore_case` requires a list, and the other text operators require a single value")
	}
	for _, item := range listItems(value) {
		operand := Operand{Kind: Text, Text: item.Text}
		switch key, name := getSingleEntry(&item); {
		case key == "param" && name.Kind == yamltree.String:
			operand = Operand{Kind: Param, Text: name.Text}
		case key == "input" && name.Kind == yamltree.String:
			operand = Operand{Kind: Input, Text: name.Text}
		case item.Kind != yamltree.String:
			return nil, &Error{item.Pos, diag.TypeMismatch, "`" + op + "` takes text, not " + item.Kind.String(), "put the text in quotes"}
		}
		if value.Kind == yamltree.List {
			test.Values = append(test.Values, operand)
		} else {
			test.Right = operand
		}
	}
	return &test, nil
}

func (p parser) parseTrimmed(test Node, value *yamltree.Node) (*Node, error) {
	if key, operand := getSingleEntry(value); key != "" && !test.Trimmed {
		if test.Trimmed = true; findOperatorSymbol(key) == "==" && operand.Kind != yamltree.List {
			return p.parseMembership(test, AnyOf, operand) // the compiled model has only the list form
		}
		node, err := p.parseOperator(test, &value.Items[0], operand)
		if err != nil || node.Kind == TextTest || node.Kind == AnyOf {
			return node, err
		}
	}
	return nil, newParseError(value.Pos, "", "`trimmed` must contain exactly one of `equals`, `in` and the text operators")
}

// getSingleEntry returns the entry of a mapping that has exactly one, and "" and nil otherwise.
func getSingleEntry(value *yamltree.Node) (key string, entryValue *yamltree.Node) {
	if value.Kind != yamltree.Map || len(value.Items) != 2 {
		return "", nil
	}
	return value.Items[0].Text, &value.Items[1]
}

// parseLiteralNode parses a scalar as a literal. path is used only in the hint for a null value.
func parseLiteralNode(value *yamltree.Node, path string) (Operand, error) {
	switch operand := ParseLiteral(value.Text); {
	case value.Kind == yamltree.Null:
		return operand, newNullComparisonError(value.Pos, path)
	case !value.IsScalar() || value.Kind == yamltree.Float && operand.Kind != Number:
		return operand, newParseError(value.Pos, "", "expected text, a boolean or a finite number")
	default:
		return operand, nil
	}
}

func (p parser) parseOperand(value *yamltree.Node, path string) (Operand, error) {
	switch key, entryValue := getSingleEntry(value); {
	case value.Kind == yamltree.String:
		return parseRightOperand(value.Text, p.binders), nil
	case key == "offset":
		return parseOffset(entryValue)
	case key == "expr" && entryValue.Kind == yamltree.String:
		return Operand{Kind: Expr, Text: entryValue.Text}, nil
	case key == "fact" && IsPath(entryValue.Text):
		return Operand{Kind: Path, Text: entryValue.Text, Explicit: true}, nil
	case key == "utf8_bytes" && IsPath(entryValue.Text):
		return Operand{Kind: UTF8Bytes, Text: entryValue.Text}, nil
	default:
		return parseLiteralNode(value, path)
	}
}
