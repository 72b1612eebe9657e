package query

import (
	"context"
	"fmt"
	"io"
	"strings"

	"ripple/query/api"
)

// The request and the results of the queries about mirrors.
//
//nolint:revive // package api documents each type
type (
	MirrorsRequest   = api.MirrorsRequest
	Mirror           = api.Mirror
	MirroredType     = api.MirroredType
	MirrorFinding    = api.MirrorFinding
	MirrorDifference = api.MirrorDifference
	MirrorSuggestion = api.MirrorSuggestion
)

// Mirrors compares each mirror of ripple.yaml with its original, at the latest revisions. A mirror has one
// item for each difference, or one with its status if it has none.
func (r *Reader) Mirrors(ctx context.Context, request MirrorsRequest) (Page[MirrorFinding], error) {
	return r.reader.ListMirrors(ctx, request)
}

// MirrorSuggestions lists the types that equal a type of another system and are in no declared mirror.
func (r *Reader) MirrorSuggestions(ctx context.Context, request MirrorsRequest) (Page[MirrorSuggestion], error) {
	return r.reader.SuggestMirrors(ctx, request)
}

// WriteMirrorSuggestions writes a `mirrors` key for each system of suggestions, indented for its entry in ripple.yaml.
func WriteMirrorSuggestions(w io.Writer, suggestions []MirrorSuggestion) error {
	var text strings.Builder
	for i, suggestion := range suggestions {
		if i == 0 || suggestion.Copy.System != suggestions[i-1].Copy.System {
			fmt.Fprintf(&text, "    # %s\n    mirrors:\n", OneLine(suggestion.Copy.System))
		}
		fmt.Fprintf(&text, "      %s\n", suggestion.Line)
	}
	_, err := io.WriteString(w, text.String())
	return err
}
