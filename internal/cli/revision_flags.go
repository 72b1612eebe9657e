package cli

import (
	"github.com/spf13/cobra"

	"ripple/query"
)

// revisionFlags name the two revisions of a comparison.
type revisionFlags struct {
	query.PairRequest
	// allowsAllSystems is set if a command without a path covers every system of the repository.
	allowsAllSystems bool
}

const revisionHelp = `A revision is a directory, a file, compiled JSON, or git's REF:PATH. Instead of --from,
--base and --since-release select the same path at an earlier commit.`

func (s *revisionFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&s.From, "from", "", "the before `revision`")
	flags.StringVar(&s.To, "to", "", "the after `revision`")
	flags.StringVar(&s.Base, "base", "", "compare with the merge base of this `branch`")
	flags.BoolVar(&s.SinceRelease, "since-release", false, "compare with the preceding release, by semantic version")
	flags.StringVar(&s.TagPattern, "tag-pattern", query.DefaultTagPattern, "the `glob` that release tags match (default: versions such as v1.2.0 and 1.2.0)")
	flags.StringVar(&s.Policy, "policy", "", "read the policy of the strict rules from this `file` instead of the repository's ripple.yaml")
}

// validate checks the values, not which flags were set: CI passes an unset variable as an empty string.
func (s *revisionFlags) validate(cmd *cobra.Command) error {
	baseFlagCount := 0
	for _, isSet := range []bool{s.From != "", s.Base != "", s.SinceRelease} {
		if isSet {
			baseFlagCount++
		}
	}
	switch {
	// An empty argument may be an unset variable, so it does not select all systems.
	case s.To == "" && (!s.allowsAllSystems || s.From != "" || cmd.Flags().Changed("to") || cmd.Flags().NArg() > 0):
		return usageErrorf("the after revision is missing: %s", cmd.UseLine())
	case baseFlagCount != 1:
		return usageErrorf("exactly one of --from, --base and --since-release is required, got %d", baseFlagCount)
	case cmd.Flags().Changed("tag-pattern") && !s.SinceRelease:
		return usageErrorf("--tag-pattern requires --since-release")
	}
	return rejectEmptyFlags(cmd, "policy")
}

// loadPair reads and compiles both revisions. It prints their commits first, so that they precede any compile error.
func (s *revisionFlags) loadPair(cmd *cobra.Command) (*query.Pair, error) {
	if err := s.validate(cmd); err != nil {
		return nil, err
	}
	delayGarbageCollection()
	pair, err := query.ReadPair(cmd.Context(), s.PairRequest)
	if err != nil {
		return nil, err
	}
	printCommit(cmd, "before", pair.Before)
	printCommit(cmd, "after", pair.After)
	if err := pair.Compile(); err != nil {
		return nil, err
	}
	printCompilerNotes(cmd, pair.Before)
	printCompilerNotes(cmd, pair.After)
	return pair, nil
}

// buildStoredRequest interprets --from and --to as stored revisions. Both are optional.
func (s *revisionFlags) buildStoredRequest(cmd *cobra.Command, system string, rules query.Rules) (query.Between, error) {
	for _, flag := range []string{"base", "since-release", "tag-pattern"} {
		if cmd.Flags().Changed(flag) {
			return query.Between{}, usageErrorf("--%s reads git; with --system, name a stored revision in --from", flag)
		}
	}
	if cmd.Flags().Changed("policy") {
		return query.Between{}, usageErrorf("--policy cannot be used with --system: a stored revision has its own policy")
	}
	between := query.Between{From: s.From, To: s.To}
	between.System, between.Rules = system, rules.String()
	return between, rejectEmptyFlags(cmd, "from", "to")
}

// loadStoredPair is loadPair for two revisions of a stored system.
func (s *revisionFlags) loadStoredPair(cmd *cobra.Command, system string) (pair *query.Pair, err error) {
	between, err := s.buildStoredRequest(cmd, system, query.RulesESS14)
	if err != nil {
		return nil, err
	}
	err = withReader(cmd, func(reader *query.Reader) error {
		pair, err = reader.Pair(cmd.Context(), between)
		return err
	})
	return pair, err
}
