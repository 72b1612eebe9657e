package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ripple/query"
)

// addChoiceFlag adds a flag whose value is one of choices, named as fmt prints them. The default is *target.
func addChoiceFlag[T comparable](cmd *cobra.Command, target *T, name, usage string, choices ...T) {
	registerChoiceFlag(cmd, name, usage, choices, fmt.Sprint(*target), func(value T) { *target = value })
}

// addRepeatedChoiceFlag is addChoiceFlag for a repeatable flag.
func addRepeatedChoiceFlag[T comparable](cmd *cobra.Command, target *[]T, name, usage string, choices ...T) {
	registerChoiceFlag(cmd, name, usage, choices, "", func(value T) { *target = append(*target, value) })
}

func registerChoiceFlag[T comparable](cmd *cobra.Command, name, usage string, choices []T, initial string, onSet func(T)) {
	flag := &choiceValue{current: initial, onSet: func(i int) { onSet(choices[i]) }}
	for _, value := range choices {
		flag.names = append(flag.names, fmt.Sprint(value))
	}
	cmd.Flags().Var(flag, name, usage+": "+strings.Join(flag.names, ", "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.names, cobra.ShellCompDirectiveNoFileComp)))
}

// choiceValue is a pflag.Value that accepts one of names, and calls onSet with its index.
type choiceValue struct {
	names   []string
	current string
	onSet   func(index int)
}

func (c *choiceValue) String() string { return c.current }
func (c *choiceValue) Type() string   { return "string" }

func (c *choiceValue) Set(name string) error {
	index := slices.Index(c.names, name)
	if index < 0 {
		return fmt.Errorf("use one of: %s", strings.Join(c.names, ", "))
	}
	c.current = name
	c.onSet(index)
	return nil
}

// assignPathArgument stores the optional PATH argument in value. It fails if flag has already set value.
func assignPathArgument(args []string, value *string, flag string) error {
	if len(args) == 0 {
		return nil
	}
	if *value != "" {
		return usageErrorf("PATH %q conflicts with %s %q: set only one", args[0], flag, *value)
	}
	*value = args[0]
	return nil
}

// rejectEmptyFlags fails if one of flags is set to "", so that an unset CI variable does not select the default.
func rejectEmptyFlags(cmd *cobra.Command, flags ...string) error {
	for _, flag := range flags {
		if !cmd.Flags().Changed(flag) {
			continue
		}
		value := cmd.Flag(flag).Value
		if list, isList := value.(pflag.SliceValue); value.String() == "" || isList && slices.Contains(list.GetSlice(), "") {
			return usageErrorf("--%s is empty", flag)
		}
	}
	return nil
}

// checkSystemFlags rejects the store flags if system is empty.
func checkSystemFlags(cmd *cobra.Command, system string) error {
	for _, flag := range []string{"system", "store", "config", "at"} {
		if system == "" && cmd.Flags().Changed(flag) {
			return usageErrorf("--%s requires the name of a stored system in --system", flag)
		}
	}
	return nil
}

// addRulesFlag adds --rules, whose default is *rules.
func addRulesFlag(cmd *cobra.Command, rules *query.Rules) {
	registerRulesFlag(cmd, *rules, func(value query.Rules) { *rules = value })
	if *rules != query.RulesStrict {
		cmd.Flag("rules").Usage += "; \"requires\" in the after manifest raises the default"
	}
}

func registerRulesFlag(cmd *cobra.Command, initial query.Rules, onSet func(query.Rules)) {
	all := query.AllRules()
	registerChoiceFlag(cmd, "rules", "", all, initial.String(), onSet)
	cmd.Flag("rules").Usage = fmt.Sprintf("the rule set: %s to %s, or %s", all[0], query.RulesStrict-1, query.RulesStrict)
}
