package cli

import (
	"strings"
	"testing"

	"ripple/internal/base/diag"
)

// TestOutput_UserTextIsInert puts control characters and log commands into a summary, a reason, a file name,
// a commit subject, a compiled name and the arguments, and reads every line that the commands print.
func TestOutput_UserTextIsInert(t *testing.T) {
	dir := newRepository(t)
	const setText = `text=$'::error::a\r\n::error::INJECTED\e[2J##[error]'` + "\n"
	mustRunShell(t, dir, setText+`
		cat > "spec/$text.yaml" <<-'END'
		domain: studio.extra
		summary: "::error::a\r\n::error::INJECTED\e[2J\x9b##[error]"
		errors: [{name: studio.extra.Failed, summary: "a\n::error::INJECTED ##[error]"}]
		END
		sed -i.bak 's/^domains:.*/&\n  - studio.extra/' spec/system.yaml && rm spec/*.bak
		git add . && git commit --quiet --message "$text"
		sed -i.bak 's/INJECTED/INJECTED twice/' "spec/$text.yaml" && rm spec/*.bak
		git commit --quiet --all --message "$text"
		ripple ack spec --base origin/main --approvals ok.json --reason "$text"
		ripple compile spec --format json | sed 's/studio.extra.Failed/studio.extra.F\\n::error::INJECTED\\u001b/g' > compiled.json
		mkdir -p "generated/rust/$text" broken && echo x > "generated/rust/$text/lib.rs" && echo "$text" > "broken/$text.yaml" && cp spec/system.yaml broken`)
	commands := []string{
		`diff --from HEAD~1:spec --to spec`, `diff --from spec --to compiled.json`, `impact --from spec --to compiled.json --scenarios`,
		`ingest spec --history`, `history revisions`, `history revisions --format csv`, `history revisions --format json`,
		`history changes`, `history changes --format csv`, `whatif --path compiled.json studio.extra`,
		`compile broken`, `compile "$text"`, `check spec --base "$text"`, `check "--$text"`, `store delete "$text"`,
	}
	for _, format := range []string{"text", "ripple-json", "markdown", "gitlab", "junit", "sarif"} {
		commands = append(commands, `check spec --base origin/main --approvals ok.json --format `+format, `check "$text" --from spec --format `+format)
	}
	for _, format := range []string{"text", "ripple-json", "markdown", "mermaid", "dot", "list --list artifacts"} {
		commands = append(commands, `impact --from HEAD~1:spec --to compiled.json --generated generated --format `+format)
	}
	for _, command := range commands {
		output, _ := runShell(t, dir, setText+"ripple "+command)
		if !strings.Contains(output, "INJECTED") && !strings.HasPrefix(command, "ingest") {
			t.Errorf("ripple %s does not print the text:\n%s", command, output)
		}
		for line := range strings.SplitSeq(output, "\n") {
			if diag.SanitizeLine(line) != line || strings.HasPrefix(strings.TrimSpace(line), ": :error::INJECTED") {
				t.Errorf("ripple %s prints the line %q", command, line)
			}
		}
	}
}
