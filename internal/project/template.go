package project

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Specification is a specification that a new project file lists.
type Specification struct {
	Path string
	// DeclaredName is empty if the specification does not compile.
	DeclaredName string
}

const templateHeader = `# The systems of this repository. Only ` + "`path`" + ` is required. In a pattern, * matches any text.
systems:
`

// templateExamples is the commented keys of a system. Its one argument is the system's declared name.
const templateExamples = `    # owners: {"*": [platform], "%[1]s.billing.*": [payments]}
    # policy:
    #   type_uses: {"%[1]s.config.*": [input]}  # uses outside the specification: input, output, stored
    #   open_enums: [%[1]s.audit.Action]  # readers tolerate new variants
    #   open_outcomes: ["%[1]s.billing.*"]  # callers tolerate new external failure outcomes
    #   transient_events: ["%[1]s.metrics.*"]  # never stored, so no history verdict
    #   levels:  # error, warning or ignore
    #     - {rule: undecided, subject: "%[1]s.lab.*", level: warning}
    # dependencies:
    #   - {from: %[1]s.billing.Charge, system: ledger, to: ledger.entry.Post}
    # mirrors:
    #   - {type: %[1]s.common.Money, system: ledger, of: ledger.common.Money}
`

// RenderTemplate returns a project file that lists specifications, with commented examples under the first.
// Where a declared name repeats, the later specification is named after its path.
func RenderTemplate(specifications []Specification) []byte {
	out, isTaken := bytes.NewBufferString(templateHeader), map[string]bool{}
	for index, specification := range specifications {
		fmt.Fprintf(out, "  - path: %q\n", specification.Path)
		if name := specification.DeclaredName; name != "" {
			for isTaken[name] {
				name += "-" + strings.ReplaceAll(specification.Path, "/", "-")
			}
			isTaken[name] = true
			fmt.Fprintf(out, "    name: %q\n", name)
		}
		if index == 0 {
			fmt.Fprintf(out, templateExamples, cmp.Or(specification.DeclaredName, "shop"))
		}
	}
	return out.Bytes()
}

// FormatItem returns m as one line of the `mirrors` list.
func (m Mirror) FormatItem() string {
	return fmt.Sprintf("- {type: %s, system: %s, of: %s}", formatScalar(m.Type), formatScalar(m.System), formatScalar(m.Of))
}

var plainScalar = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][\w.-]*$`) })

// formatScalar quotes text unless YAML reads it as that string in a flow mapping.
func formatScalar(text string) string {
	if plainScalar().MatchString(text) && !slices.Contains([]string{"null", "true", "false"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}
