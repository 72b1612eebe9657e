package cli

import (
	"io"
	"testing"

	"ripple/internal/dev/testutil"
)

func BenchmarkCommandTree(b *testing.B) {
	for b.Loop() {
		newRootCommand(commandTable)
	}
}

func BenchmarkDiff_SmallSystem(b *testing.B) {
	args := []string{"diff", "--from", testutil.SharedPath(b, "ess", "corpus", "billing", "before"), "--to", testutil.SharedPath(b, "ess", "corpus", "billing", "after")}
	for b.Loop() {
		root := newRootCommand(commandTable)
		root.SetArgs(args)
		root.SetOut(io.Discard)
		if err := root.ExecuteContext(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
