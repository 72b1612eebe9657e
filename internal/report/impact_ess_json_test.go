package report

import (
	"bufio"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ripple/internal/dev/testutil"
)

func TestWriteNodeField_CachedEqualsUncached(t *testing.T) {
	result := newExampleImpact(t).Result
	testutil.CheckProperty(t, func(t *rapid.T) {
		shared := map[nodeAtDepth]string{}
		for range 20 {
			id, depth := result.Constructs[rapid.IntRange(0, len(result.Constructs)-1).Draw(t, "construct")].ID, rapid.IntRange(1, 8).Draw(t, "depth")
			encodeNode := func(encodedNodes map[nodeAtDepth]string) string {
				var out strings.Builder
				j := essJSONWriter{out: bufio.NewWriter(&out), result: result, encodedNodes: encodedNodes, depth: depth}
				j.writeNodeField(`"target": `, id)
				if err := j.out.Flush(); err != nil || j.err != nil {
					t.Fatal(err, j.err)
				}
				return out.String()
			}
			if actual, expected := encodeNode(shared), encodeNode(map[nodeAtDepth]string{}); actual != expected {
				t.Fatalf("got %q, expected %q", actual, expected)
			}
		}
	})
}
