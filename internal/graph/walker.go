package graph

import "context"

// Walker computes reachability between two revisions, in memory or in a database. An edge is visible if it
// exists in a revision that its type is read from. Results are unordered.
type Walker interface {
	// Reach returns the dependents of origins, which are distinct constructs. walk selects the lists that it fills.
	Reach(ctx context.Context, walk Walk, origins []ID) (Reached, error)
	// Cone returns every edge of types that ends in an origin or in a node from which such edges lead to one.
	Cone(ctx context.Context, origins []ID, types Types) ([]Link, error)
	// Edges returns the edges that pass the filter.
	Edges(ctx context.Context, filter Filter) ([]Link, error)
}

// Walk selects the edges that Walker.Reach follows.
type Walk uint8

// The walks.
const (
	// ESSWalk fills every list of Reached, by ESS's rules and Ripple's additions.
	ESSWalk Walk = iota
	// ArtifactWalk is ESSWalk for Artifacts and SetArtifacts only.
	ArtifactWalk
	// ExerciseWalk fills Constructs and Scenarios, and follows Exercises in place of Dependencies.
	ExerciseWalk
	// ScenarioWalk is ESSWalk without Artifacts and SetArtifacts.
	ScenarioWalk
	// WalkCount is the number of walks.
	WalkCount
)

// Hit is a node and its least distance from an origin. A distance counts edges between
// constructs only: a scenario or artifact has that of the nearest construct that it names.
type Hit struct {
	ID       ID
	Distance int32
}

// Reached is the dependents of some origins. A list contains a node once; the lists of what is reached
// directly and through a set may overlap.
type Reached struct {
	// Constructs are the origins and all that leads to one over Dependencies.
	Constructs []Hit
	// Scenarios check one of Constructs, directly or through dependency sets.
	Scenarios []Hit
	// SetScenarios check a shared set that contains one of Constructs.
	SetScenarios []Hit
	// Artifacts are generated from an origin, or from a construct that leads to one over Slices.
	Artifacts []Hit
	// SetArtifacts are generated from a set that includes such a construct.
	SetArtifacts []Hit
}

// Filter selects edges of the given types: those that leave one of From and those that end in
// one of To. With neither list it selects all of them.
type Filter struct {
	Types    Types
	From, To []ID
}
