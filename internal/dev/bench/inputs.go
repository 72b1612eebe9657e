package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"ripple/internal/dev/bench/synth"
)

// ensureInput returns the input directory for name, and calls write to fill it if it does not exist.
func (b *bench) ensureInput(name string, write func(dir string) error) string {
	dir := must(filepath.Abs(filepath.Join(b.inputs, fmt.Sprintf("%s-seed%d", name, b.seed))))
	if _, err := os.Stat(dir); err != nil {
		// An interrupted run must not leave a partial input under its final name.
		partial := dir + ".partial"
		abortOnError(errors.Join(os.MkdirAll(b.inputs, 0o750), os.RemoveAll(partial)))
		abortOnError(write(partial))
		abortOnError(os.Rename(partial, dir))
	}
	return dir
}

// ensureGeneratedInput is ensureInput with write, or with the --synth script under a different directory name.
func (b *bench) ensureGeneratedInput(ctx context.Context, shape string, constructs int, sizeFlag string, size int, write func(dir string) error) string {
	name := fmt.Sprintf("%s-%d-%d", shape, constructs, size)
	if b.synth == "" {
		return b.ensureInput(name, write)
	}
	return b.ensureInput("synth-"+name, func(dir string) error {
		_, err := runCommand(exec.CommandContext(ctx, "python3", b.synth, shape, dir,
			"--constructs", strconv.Itoa(constructs), sizeFlag, strconv.Itoa(size), "--seed", fmt.Sprint(b.seed)))
		return err
	})
}

// ensurePair returns a directory with before/, after/ and expected-ids.txt.
func (b *bench) ensurePair(ctx context.Context, size pairSize) string {
	return b.ensureGeneratedInput(ctx, "pair", size.constructs, "--edits", size.edits, func(dir string) error {
		return synth.WritePair(dir, synth.New(size.constructs, b.seed), size.edits)
	})
}

// ensureLinearHistory returns a repository with twice b.commits commits: the load row ingests the second half.
func (b *bench) ensureLinearHistory(ctx context.Context) string {
	return b.ensureGeneratedInput(ctx, "history", b.constructs, "--commits", 2*b.commits, func(dir string) error {
		return synth.WriteHistory(ctx, dir, synth.New(b.constructs, b.seed), 2*b.commits)
	})
}

// ensureSingleFileHistory has the shape of the largest known real specification: 441 KB after 575 revisions.
func (b *bench) ensureSingleFileHistory(ctx context.Context) string {
	return b.ensureInput(fmt.Sprintf("single-file-%d-%d", b.constructs, b.commits), func(dir string) error {
		return synth.WriteHistory(ctx, dir, synth.NewSingleFile(b.constructs*16/100, b.seed), b.commits*575/1000)
	})
}

func (b *bench) ensureBranchedHistory(ctx context.Context) string {
	return b.ensureInput(fmt.Sprintf("branches-%d-%d", b.constructs, b.commits), func(dir string) error {
		return synth.WriteHistory(ctx, dir, synth.New(b.constructs, b.seed), b.commits/5, "next")
	})
}

func (b *bench) ensureAllInputs(ctx context.Context) {
	for _, size := range append(b.listPairSizes(), pairSize{10 * b.constructs, fewEdits}) {
		b.ensurePair(ctx, size)
	}
	b.ensureLinearHistory(ctx)
	b.ensureSingleFileHistory(ctx)
	b.ensureBranchedHistory(ctx)
}
