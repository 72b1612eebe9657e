package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// usage is the resources that one process used, its exit status and the file with its standard output.
type usage struct {
	wall, cpu, peak quantity
	status          int
	outputPath      string
}

func (u usage) readOutput() []byte { return must(os.ReadFile(u.outputPath)) }

// A job is a command line to time.
type job struct {
	// program is empty for the Ripple of the current pass. args are separated by spaces.
	dir, program, args string
	runCount           int
	// isGate is true if the exit status gateFailed is a result, and not an error.
	isGate bool
}

const gateFailed = 4

// runJob runs j once, with extraArgs, through the program launch. It writes the output to the scratch file outputName.
func (b *bench) runJob(ctx context.Context, j job, outputName string, extraArgs ...string) usage {
	u := usage{wall: quantity{unit: unitSeconds}, cpu: quantity{unit: unitSeconds}, peak: quantity{unit: unitBytes}, outputPath: b.getScratchPath(outputName)}
	stdout := must(os.Create(u.outputPath))
	defer stdout.Close()
	report := must(os.Create(b.getScratchPath("report")))
	defer report.Close()
	var stderr bytes.Buffer
	argv := slices.Concat([]string{cmp.Or(j.program, b.program)}, strings.Fields(j.args), extraArgs)
	command := newInterruptibleCommand(ctx, b.getScratchPath("launch"), argv...)
	command.Dir, command.Stdout, command.Stderr, command.ExtraFiles = j.dir, stdout, &stderr, []*os.File{report}
	err := command.Run()
	if err == nil {
		_, err = fmt.Sscan(string(must(os.ReadFile(report.Name()))), &u.wall.amount, &u.cpu.amount, &u.peak.amount, &u.status)
	}
	if err == nil && u.status != 0 && (u.status != gateFailed || !j.isGate) {
		err = fmt.Errorf("exit status %d", u.status)
	}
	if err != nil {
		abortOnError(fmt.Errorf("%s in %s: %w\n%s", strings.Join(argv, " "), j.dir, err, stderr.Bytes()))
	}
	return u
}

// jobSamples are the runs of a job with one program, up to the first that failed.
type jobSamples struct {
	outputName string
	usages     []usage
	err        error
}

// measureJobs returns the median usage of each job. The first pass interleaves the runs of all jobs and all
// programs, so that a change in the machine's speed affects them equally. A later call reuses those runs.
func (b *bench) measureJobs(ctx context.Context, jobs ...job) (medians []usage) {
	for isPending := true; isPending; {
		isPending = false
		for _, j := range jobs {
			for _, program := range b.programs {
				isPending = b.addSample(ctx, j.withDefaultProgram(program)) || isPending
				if j.program != "" {
					break
				}
			}
		}
	}
	for _, j := range jobs {
		samples := b.samples[j.withDefaultProgram(b.program)]
		medians = append(medians, computeMedianUsage(must(samples.usages, samples.err)))
	}
	return medians
}

func (j job) withDefaultProgram(program string) job {
	j.program = cmp.Or(j.program, program)
	return j
}

// addSample runs j once and returns true, unless it has failed or has all its runs.
func (b *bench) addSample(ctx context.Context, j job) bool {
	if b.samples[j] == nil {
		b.samples[j] = &jobSamples{outputName: fmt.Sprint("stdout-", len(b.samples))}
	}
	samples := b.samples[j]
	if samples.err != nil || len(samples.usages) == j.runCount {
		return false
	}
	samples.err = catchAbort(func() { samples.usages = append(samples.usages, b.runJob(ctx, j, samples.outputName)) })
	return true
}

func computeMedianUsage(usages []usage) usage {
	var walls, cpus, peaks []quantity
	for _, u := range usages {
		walls, cpus, peaks = append(walls, u.wall), append(cpus, u.cpu), append(peaks, u.peak)
	}
	median := usages[0]
	median.wall, median.cpu, median.peak = computePercentile(walls, 50), computePercentile(cpus, 50), computePercentile(peaks, 50)
	return median
}

// newInterruptibleCommand returns a command that gets SIGINT when ctx ends, so that it can stop its own children.
func newInterruptibleCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	return command
}

// runCommand runs command without timing it, and returns its trimmed output.
func runCommand(command *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, stderr.Bytes())
	}
	return strings.TrimSpace(string(printed)), nil
}

func runGit(ctx context.Context, dir string, args ...string) string {
	return must(runCommand(exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...)))
}
