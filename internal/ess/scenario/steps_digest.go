package scenario

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// stepsDigestSize is the number of SHA-256 bytes that a digest of steps keeps.
const stepsDigestSize = 16

// GetStepsDigests maps the id of each scenario whose steps are known to a digest of them. s may be nil.
func (s *Suite) GetStepsDigests() map[string]string {
	if s == nil || s.loadStepsDigests == nil {
		return nil
	}
	return s.loadStepsDigests()
}

// newStepsDigestLoader returns the function behind GetStepsDigests. data is the JSON text of f.
// Hashing costs as much as reading, and few queries need it, so it runs on first use.
func (f *suiteFile) newStepsDigestLoader(data []byte) func() map[string]string {
	digests := map[string]string{}
	if f.Format == Format {
		for id, decoded := range f.Scenarios {
			if decoded.storedDigest != "" {
				digests[string(id)] = decoded.storedDigest
			}
		}
		return func() map[string]string { return digests }
	}
	return sync.OnceValue(func() map[string]string {
		for id, body := range gjson.GetBytes(data, "scenarios").ForEach {
			if decoded := f.Scenarios[scenarioID(id.Str)]; decoded != nil && len(decoded.steps) > 0 {
				digests[id.Str] = decoded.hashSteps(body)
			}
		}
		return digests
	})
}

// hashSteps returns the digest of body, the scenario's JSON object. It covers every key except purpose and
// source, and ignores whitespace and key order, in which the versions of ESS's format differ.
func (b *decodedScenario) hashSteps(body gjson.Result) string {
	// The key absent_events takes its events from source, so the digest includes them.
	object := jsontext.Value(fmt.Appendf(nil, `{"source":%q`, fmt.Sprint(b.absent)))
	for key, value := range body.ForEach {
		if key.Str != "purpose" && key.Str != "source" {
			object = fmt.Appendf(object, ",%s:%s", key.Raw, value.Raw)
		}
	}
	object = append(object, '}')
	_ = object.Format(jsontext.ReorderRawObjects(true)) // an error leaves object unchanged, so digests can only differ more often
	digest := sha256.Sum256(object)
	return hex.EncodeToString(digest[:stepsDigestSize])
}
