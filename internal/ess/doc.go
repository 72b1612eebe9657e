// Package ess groups the packages that implement ESS's semantics. It has no code of its own.
//
// The phases, in order:
//
//  1. [ripple/internal/ess/syntax] parses one file into declarations with source positions.
//  2. [ripple/internal/ess/predicate] parses and evaluates the guards, filters and invariants in them.
//  3. [ripple/internal/ess/compile] resolves and checks all files of a revision.
//  4. [ripple/internal/ess/model] is the compiled model and its digest, which the later phases read.
//  5. [ripple/internal/ess/scenario] derives a model's conformance scenarios and their dependencies.
//  6. [ripple/internal/ess/artifact] lists a model's generated artifacts and their dependencies.
//  7. [ripple/internal/ess/diff] compares two models and lists the changes.
//  8. [ripple/internal/ess/compatibility] assigns verdicts to each change under a rule set.
//  9. [ripple/internal/ess/affected] finds the constructs whose behavior each change alters.
//
// Two packages support these phases: [ripple/internal/ess/witness] searches for values that satisfy
// predicates, and [ripple/internal/ess/locate] finds the source position of a construct.
// [ripple/internal/ess/mirror] compares the types of different systems.
package ess
