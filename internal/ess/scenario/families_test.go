package scenario_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// editFixture returns a fixture after applying each (original, replacement) pair to its first match.
func editFixture(t *testing.T, name string, replacements ...string) string {
	t.Helper()
	text := readFixture(name)
	for pair := range slices.Chunk(replacements, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("fixture %s does not contain %q", name, pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

// checkIDs compares the derived ids that contain marker, without the domain prefix, with the expected ones.
func checkIDs(t *testing.T, text, prefix, marker string, expected ...string) {
	t.Helper()
	ids := slices.Sorted(maps.Keys(summarizeSources(t, compileText(text), prefix)))
	ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.Contains(id, marker) })
	slices.Sort(expected)
	if diff := cmp.Diff(expected, append([]string(nil), ids...)); diff != "" {
		t.Error(diff)
	}
}

// checkSources fails unless the scenario exists and depends on each of the space-separated short names.
func checkSources(t *testing.T, text, prefix, id, expected string) {
	t.Helper()
	actual := strings.Fields(summarizeSources(t, compileText(text), prefix)[id])
	for name := range strings.FieldsSeq(expected) {
		if !slices.Contains(actual, name) {
			t.Errorf("%s lacks the source %s: it has %v", id, name, actual)
		}
	}
}

const libraryPrefix = "town.library."

func formatWrappedID(valueType, field, path string) string {
	return fmt.Sprintf("%s/invariant-wrapped/at/Drafts/%s/%x", valueType, field, sha256.Sum256([]byte(`{"kind":"site","path":[`+path+`]}`)))
}

func TestDerive_WrappedInvariants(t *testing.T) {
	expected := []string{
		formatWrappedID("Pages", "chapters", `{"op":"element"},{"op":"field","name":"pages"}`),
		formatWrappedID("Pages", "preface", `{"op":"present"}`),
		formatWrappedID("Pages", "volumes", `{"op":"map_value"}`),
		formatWrappedID("Pages", "insert", `{"op":"variant","label":"map"}`),
		formatWrappedID("Tags", "tags", ""), // direct, but its invariant reads a list
	}
	checkIDs(t, readFixture("library"), libraryPrefix, "/invariant-wrapped/", expected...)
	checkSources(t, readFixture("library"), libraryPrefix, expected[0], "Pages Chapter Drafts Draft Write/written")

	t.Run("recursion adds no position", func(t *testing.T) {
		text := editFixture(t, "library", "fields: [{name: pages,", "fields: [{name: parts, type: List<town.library.Chapter>}, {name: pages,")
		checkIDs(t, text, libraryPrefix, "/invariant-wrapped/", expected...)
	})
}

func TestDerive_ViewReference(t *testing.T) {
	checkIDs(t, readFixture("library"), libraryPrefix, "/reference/", "Books/reference/shelf_id")
	checkSources(t, readFixture("library"), libraryPrefix, "Books/reference/shelf_id", "Books Book Shelf Build/built Stock/stocked Close/closed")
}

func TestDerive_StateRefusals(t *testing.T) {
	const marker = "/refuses/Dust"
	checkIDs(t, readFixture("library"), libraryPrefix, marker, "Shelf/state/Closed"+marker)
	checkSources(t, readFixture("library"), libraryPrefix, "Shelf/state/Closed"+marker, "Dust/closed ShelfClosed Close/closed Shelves")

	t.Run("a guarded refusal names its states", func(t *testing.T) {
		text := editFixture(t, "library", "{name: closed, error:", "{name: closed, when_subject_state: Closed, error:")
		checkIDs(t, text, libraryPrefix, marker, "Shelf/state/Closed"+marker)
	})
	t.Run("an input guard leaves the state to the default", func(t *testing.T) {
		text := editFixture(t, "library", "}]\n    outcomes:\n      - {name: dusted,", "}, {name: passes, type: Integer}]\n    outcomes:\n      - {name: dusted, when: passes > 0,")
		checkIDs(t, text, libraryPrefix, marker, "Shelf/state/Closed"+marker, "Shelf/state/Open"+marker)
	})
}

func TestDerive_EnforcedReference(t *testing.T) {
	const prefix = "Book/invariant/after/"
	checkIDs(t, readFixture("library"), libraryPrefix, "/invariant/after/",
		prefix+"Build/built", prefix+"Close/closed", prefix+"Dust/dusted", prefix+"Lend/lent", prefix+"Stock/stocked")
	checkSources(t, readFixture("library"), libraryPrefix, prefix+"Close/closed", "Book Shelf Shelves Stock/stocked Close/closed")

	t.Run("a handled missing row is not enforced", func(t *testing.T) {
		text := editFixture(t, "library", "      - {name: closed, when_related:",
			"      - {name: lost, when_related: {via: shelf_id, exists: false}, error: town.library.NoShelf}\n      - {name: closed, when_related:")
		checkIDs(t, text, libraryPrefix, "/invariant/after/")
	})
}

func TestDerive_ReferencedInputDependsOnCreators(t *testing.T) {
	checkSources(t, readFixture("library"), libraryPrefix, "Write/outcome/written", "Author Enroll/enrolled")
}

func TestDerive_AcceptsNothingReadsImmediateViews(t *testing.T) {
	actual := summarizeSources(t, compileText(readFixture("library")), libraryPrefix)["Browse/outcome/browsed"]
	if expected := formatSources(5, "Browse/browsed Books Shelves"); actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
}

func TestDerive_DisclosureObservers(t *testing.T) {
	const cell = "Issue/disclosure/issued/secret/"
	t.Run("every actor reads a view without grants", func(t *testing.T) {
		text := editFixture(t, "keys", ", door.keys.Count]", "]")
		checkIDs(t, text, "door.keys.", cell+"read/", cell+"read/Count/as/actor/Admin", cell+"read/Count/as/actor/Guest")
	})
	t.Run("every command observes an outcome that writes no entity", func(t *testing.T) {
		text := editFixture(t, "keys", "        creates: door.keys.Key\n        instance: key_id\n", "")
		checkIDs(t, text, "door.keys.", cell+"command/Ring/", cell+"command/Ring/past/as/actor/Guest", cell+"command/Ring/rung/as/actor/Guest")
		checkSources(t, text, "door.keys.", cell+"command/Ring/past/as/actor/Guest", "Issue/issued Admin Ring/past Past Guest")
	})
}

func TestDerive_OutcomeDependsOnRowsThatItsBindingsRead(t *testing.T) {
	text := editFixture(t, "library", "{name: town.library.Changed}", "{name: town.library.Changed}\n  - {name: town.library.Requested, fields: [{name: shelf_id, type: town.library.ShelfId}]}",
		"views:", `  - name: town.library.Request
    input: [{name: shelf_id, type: town.library.ShelfId}]
    outcomes: [{name: requested, emits: [town.library.Requested], payload: {town.library.Requested: {shelf_id: input.shelf_id}}}]
bindings:
  - id: stock-on-request
    when: {event: town.library.Requested}
    invoke: {command: town.library.Stock}
    mapping: {shelf_id: event.shelf_id}
    delivery: at_most_once
    on_failure: drop
views:`)
	checkSources(t, text, libraryPrefix, "Request/outcome/requested", "Shelf Build/built")
}
