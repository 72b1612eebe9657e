package comparison

import (
	"context"
	"slices"

	"ripple/internal/analysis"
	"ripple/internal/base/diag"
	"ripple/internal/base/parallel"
	"ripple/internal/ess/model"
	"ripple/internal/ess/scenario"
)

// Authored is the authored scenarios of both revisions, with the warnings about their files.
type Authored struct {
	inventories analysis.Authored
	// BeforeWarnings omits those that AfterWarnings also has.
	BeforeWarnings, AfterWarnings diag.List
}

// ResolveAuthored reads the scenario files of both revisions and resolves them against the models.
// The result is empty after WithoutScenarios.
func (c *Comparison) ResolveAuthored(ctx context.Context) (*Authored, error) {
	if c.skipScenarios {
		return new(Authored), nil
	}
	return c.cache.authored.Get(ctx, func() (*Authored, error) {
		files, err := c.input.ScenarioFiles.parse(ctx)
		if err != nil {
			return nil, err
		}
		var inventories analysis.Authored
		var warnings [2]diag.List
		models := [...]*model.Model{c.Before(), c.After()}
		parallel.For(len(models), 1, func(i int) {
			inventories[i], warnings[i] = scenario.ResolveAuthored(models[i], files[i].scenarios)
			warnings[i] = slices.Concat(files[i].warnings, warnings[i])
		})
		inAfter := make(map[diag.Diagnostic]bool, len(warnings[1]))
		for _, warning := range warnings[1] {
			inAfter[warning] = true
		}
		beforeWarnings := slices.DeleteFunc(warnings[0], func(warning diag.Diagnostic) bool { return inAfter[warning] })
		return &Authored{inventories, beforeWarnings, warnings[1]}, nil
	})
}

// findEditedScenarios returns the ids of the authored scenarios whose content differs between the revisions.
func (c *Comparison) findEditedScenarios(ctx context.Context) ([]string, error) {
	if c.skipScenarios || c.input.Stored != nil && c.input.Stored.EqualScenarioFiles {
		return nil, nil
	}
	files, err := c.input.ScenarioFiles.parse(ctx)
	return scenario.FindEdited(files[0].scenarios, files[1].scenarios), err
}
