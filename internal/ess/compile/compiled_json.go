package compile

import (
	"bytes"
	"errors"
	"path"

	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/diag"
	"ripple/internal/ess/model"
	"ripple/internal/source"
)

// detectCompiledJSON returns whether files is a single compiled model, and if so its decoded text. A source
// file may also be JSON, but there `domains` and `types` are lists instead of objects.
func detectCompiledJSON(files []source.File) ([]byte, bool) {
	if len(files) != 1 {
		return nil, false
	}
	text := diag.DecodeText(files[0].Data)
	dec := jsontext.NewDecoder(bytes.NewBuffer(text))
	open, err := dec.ReadToken()
	for isObject := err == nil && open.Kind() == '{'; isObject && err == nil && dec.PeekKind() != '}'; {
		var key jsontext.Token
		if key, err = dec.ReadToken(); err != nil {
			break
		}
		if name := key.String(); name == "workloads" || (name == "domains" || name == "types") && dec.PeekKind() == '{' {
			return text, true
		}
		err = dec.SkipValue()
	}
	return text, err != nil && path.Ext(files[0].Path) == ".json"
}

func readCompiledModel(name string, document []byte) (*model.Model, error) {
	m, err := model.FromJSON(document)
	if err != nil {
		pos := diag.Pos{Line: 1, Column: 1}
		if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.As(err, new(*model.ShapeError)) {
			pos, err = diag.FindPosition(document, syntactic.ByteOffset), syntactic.Err
		} else if shape, ok := errors.AsType[*model.ShapeError](err); ok {
			pos = diag.FindPosition(document, findKeyOffset(document, shape.Pointer))
		}
		return nil, diag.List{diag.New(pos, diag.Spec, diag.InvalidJSON, "not a compiled model: "+err.Error(),
			"regenerate it with `ess specify compile --format json`")}.WithFile(name, document)
	}
	var unread []string
	if m.Header.UnreadJSON() != nil {
		unread = append(unread, "in the system")
	}
	for _, d := range m.Decls {
		if d.UnreadJSON() != nil {
			unread = append(unread, "in "+d.Ref.String())
		}
	}
	if unread != nil {
		m.Notes = []string{"the model has keys that Ripple does not know: " + describeResidual(unread)}
	}
	return m, nil
}

// findKeyOffset returns the byte offset of the declaration key at pointer in valid JSON, or 0.
func findKeyOffset(document []byte, pointer jsontext.Pointer) int64 {
	dec := jsontext.NewDecoder(bytes.NewBuffer(document))
	for pointer != "" {
		token, err := dec.ReadToken()
		if err != nil {
			break
		}
		if dec.StackDepth() <= 2 && dec.StackPointer() == pointer {
			return dec.InputOffset() - int64(len(token.String())+len(`""`))
		}
	}
	return 0
}

// IsCompiled reports whether Compile treats files as compiled JSON.
func IsCompiled(files []source.File) bool {
	_, compiled := detectCompiledJSON(files)
	return compiled
}
