package gate

import (
	"fmt"
	"testing"

	"ripple/internal/delta"
	"ripple/internal/dev/testutil"
	"ripple/internal/ess/compile"
	"ripple/internal/ess/diff"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

const viewWithParameters = `format: ess/36
system: depot
version: v1
domain: depot.post
types: [{name: depot.post.Limit, kind: newtype, of: Optional<Integer>}]
entities:
  - name: depot.post.Parcel
    identity: {name: parcel_id, type: Uuid}
    fields: [{name: grams, type: Integer}]
    lifecycle: {initial: Held, states: [Held], terminal: [Held]}
views:
  - name: depot.post.Parcels
    source: depot.post.Parcel
    fields: [{name: grams, type: Integer}]
    params: [{name: least, type: Integer}%s]
    filter: {all: [grams >= param.least%s]}
`

func TestHashFieldList_IgnoresExactlyTheCompatibleParameters(t *testing.T) {
	compileView := func(parameter, test string) *model.Model {
		file := source.NewFile("system.yaml", fmt.Appendf(nil, viewWithParameters, parameter, test))
		return testutil.Must(compile.New().Compile([]source.File{file}))(t)
	}
	for declaration, isCompatible := range map[string]bool{
		"Optional<Integer>": true, "Optional<Integer>, presence: omitted_or_null": true,
		"Optional<Integer>, presence: null_when_absent": false, "Integer": false, "List<Optional<Integer>>": false, "depot.post.Limit": false,
	} {
		after := compileView(", {name: most, type: "+declaration+"}", ", defined(param.most)")
		changes := testutil.Must(diff.Compare(compileView("", ""), after, delta.Strict))(t).Changes
		change := changes[len(changes)-1]
		testutil.RequireEqual(t, declaration+": kind", "params-changed", change.Kind.Name)
		testutil.RequireEqual(t, declaration+": compatible", isCompatible, change.Compatibility.Overall() == delta.Compatible)
		unchanged := change
		unchanged.Content.After = change.Content.Before
		testutil.RequireEqual(t, declaration+": ignored by the hash", isCompatible, hashContent(&change) == hashContent(&unchanged))
	}
}
