package artifact

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"ripple/internal/base/parallel"
	"ripple/internal/base/sliceutil"
	"ripple/internal/ess/model"
)

// slicePrefix identifies a slice digest of the current profile. Older digests have no prefix.
const slicePrefix = "slice-sha256/2:"

// ContractDigest returns ESS's contract_digest of a whole model.
func ContractDigest(m *model.Model) model.Hash { return NewContract(m).ComputeWholeDigest() }

// Contract is a model in the canonical JSON form that contract digests hash, computed once for many slices.
type Contract struct {
	// constructs are the members of the object under "constructs", in byte order of their keys.
	constructs [][]byte
	indexByRef map[model.Ref]int
	// suffix is the JSON that follows that object.
	suffix []byte
}

// NewContract prepares a model for its contract digests.
func NewContract(m *model.Model) *Contract {
	decls := slices.SortedFunc(slices.Values(m.Decls), func(a, b *model.Decl) int {
		if a.Ref.Kind != b.Ref.Kind {
			return strings.Compare(a.Ref.Kind.String(), b.Ref.Kind.String())
		}
		return strings.Compare(a.Ref.Name, b.Ref.Name)
	})
	c := &Contract{constructs: make([][]byte, len(decls)), indexByRef: make(map[model.Ref]int, len(decls))}
	parallel.For(len(decls), 64, func(i int) {
		key, content := decls[i].Ref.String(), decls[i].JSON
		member, _ := jsontext.AppendQuote(make([]byte, 0, len(key)+len(`"":`)+len(content)), key) // names are valid UTF-8
		c.constructs[i] = appendSorted(append(member, ':'), gjson.ParseBytes(content))
	})
	for i, d := range decls {
		c.indexByRef[d.Ref] = i
	}
	var header model.Object[jsontext.Value]
	_ = json.Unmarshal(m.Header.JSON, &header) // a model's header is a valid object
	for _, key := range []string{"conversions", "naming", "summary", "system", "version", "workloads"} {
		value, present := header.Get(key)
		if !present {
			value = jsontext.Value("null")
		}
		c.suffix = appendSorted(append(c.suffix, `,"`+key+`":`...), gjson.ParseBytes(value))
	}
	return c
}

// ComputeWholeDigest returns the digest of all constructs.
func (c *Contract) ComputeWholeDigest() model.Hash { return c.hashConstructs(c.constructs) }

// ComputeSliceDigest returns the digest of members in a stamp's format. Outcomes and transitions are part of their owners.
func (c *Contract) ComputeSliceDigest(members []model.Ref) string {
	var indexes []int
	for _, member := range members {
		if index, declared := c.indexByRef[member]; declared {
			indexes = append(indexes, index)
		}
	}
	slices.Sort(indexes)
	constructs := sliceutil.Map(slices.Compact(indexes), func(index int) []byte { return c.constructs[index] })
	return slicePrefix + c.hashConstructs(constructs).String()
}

func (c *Contract) hashConstructs(constructs [][]byte) model.Hash {
	hash := sha256.New()
	hash.Write([]byte(`{"constructs":{`))
	for i, member := range constructs {
		if i > 0 {
			hash.Write([]byte(","))
		}
		hash.Write(member)
	}
	hash.Write([]byte("}"))
	hash.Write(c.suffix)
	hash.Write([]byte("}"))
	return model.Hash(hash.Sum(nil))
}

// appendSorted appends the valid JSON value to out, with the keys of every object in byte order and each token
// unchanged. jsontext's reordering is by UTF-16 code units, which differs beyond U+FFFF.
func appendSorted(out []byte, value gjson.Result) []byte {
	if value.Type != gjson.JSON {
		return append(out, value.Raw...)
	}
	type member struct{ key, value gjson.Result }
	members := make([]member, 0, 8)
	for key, value := range value.ForEach {
		members = append(members, member{key, value})
	}
	closing := byte(']')
	if value.IsObject() {
		closing = '}'
		slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.key.Str, b.key.Str) })
	}
	out = append(out, value.Raw[0])
	for i, member := range members {
		if i > 0 {
			out = append(out, ',')
		}
		if value.IsObject() {
			out = append(append(out, member.key.Raw...), ':')
		}
		out = appendSorted(out, member.value)
	}
	return append(out, closing)
}
