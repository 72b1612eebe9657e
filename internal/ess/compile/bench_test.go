package compile_test

import (
	"testing"

	"ripple/internal/dev/bench/synth"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/source"
)

func BenchmarkFirstCompile(b *testing.B) {
	files := testutil.Must(source.Discover(synth.New(10_000, 1).Files()))(b)
	for b.Loop() {
		testutil.Must(compile.New().Compile(files))(b)
	}
}

func BenchmarkRecompile(b *testing.B) {
	for name, system := range map[string]*synth.System{"many files": synth.New(10_000, 1), "one file": synth.NewSingleFile(1_700, 1)} {
		revisions := [2][]source.File{testutil.Must(source.Discover(system.Files()))(b)}
		system.Revise(1)
		revisions[1] = testutil.Must(source.Discover(system.Files()))(b)
		b.Run(name, func(b *testing.B) {
			compiler := compile.New()
			testutil.Must(compiler.Compile(revisions[1]))(b)
			for i := 0; b.Loop(); i++ {
				testutil.Must(compiler.Compile(revisions[i%2]))(b)
			}
		})
	}
}
