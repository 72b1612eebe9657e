// Package jsonfile decodes a JSON file with an optional byte order mark, and reports errors by line and column.
package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/diag"
)

// Error is an error in a file. Line and Column count from 1, and a column counts characters.
type Error struct {
	File         string
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Message)
}

// Unmarshal decodes the file into out. Its error is an [*Error].
func Unmarshal(name string, data []byte, out any, options ...json.Options) error {
	data = diag.DecodeText(data)
	err := json.Unmarshal(data, out, options...)
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return errorAtOffset(name, data, int(syntax.ByteOffset), fmt.Sprint("invalid JSON: ", syntax.Err))
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return errorAtOffset(name, data, 0, err.Error())
	}
	message := "expected " + describeExpectedType(semantic.GoType)
	if errors.Is(semantic.Err, strconv.ErrSyntax) {
		message = "expected an integer"
	} else if semantic.Err != nil {
		message = semantic.Err.Error()
	}
	return errorAtOffset(name, data, findOffset(data, semantic.JSONPointer), message)
}

func describeExpectedType(t reflect.Type) string {
	switch {
	case t == nil:
		return "another value"
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Map:
		return "an object"
	case t.Kind() == reflect.Slice:
		return "a list"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String || t.Implements(reflect.TypeFor[fmt.Stringer]()):
		return "a string"
	default:
		return "a number"
	}
}

// ErrorAt returns an Error at the value that pointer selects in data, or at its nearest existing ancestor.
func ErrorAt(name string, data []byte, pointer jsontext.Pointer, message string) error {
	data = diag.DecodeText(data)
	return errorAtOffset(name, data, findOffset(data, pointer), message)
}

// findOffset returns the byte offset of the member or element at pointer.
func findOffset(data []byte, pointer jsontext.Pointer) int {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data))
	var nearest jsontext.Pointer
	for offset := 0; ; {
		start := len(data) - len(bytes.TrimLeft(data[dec.InputOffset():], " \t\r\n,:"))
		if _, err := dec.ReadToken(); err != nil || nearest == pointer {
			return offset
		}
		if current := dec.StackPointer(); len(current) > len(nearest) && current.Contains(pointer) {
			nearest, offset = current, start
		}
	}
}

func errorAtOffset(name string, data []byte, offset int, message string) error {
	position := diag.FindPosition(data, int64(offset))
	return &Error{name, int(position.Line), int(position.Column), message}
}
