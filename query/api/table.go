package api

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/internal/base/diag"
)

// Row is a result, or an item of one, that can be written as one table row.
type Row interface{ toCells() []cell }

// cell is a column name with one row's value: a string, a number, a bool, a time, or nil for none.
type cell struct {
	column string
	value  any
	// detail columns are omitted from the text format, which must fit a terminal.
	detail bool
}

func newCell(column string, value any) cell       { return cell{column, value, false} }
func newDetailCell(column string, value any) cell { return cell{column, value, true} }

// Table is a result as rows with the same columns.
type Table struct {
	// Omitted counts the rows of the list that are not on the page.
	Omitted int
	// Unreadable lists the systems that a list across systems does not cover.
	Unreadable []UnreadableSystem

	header flatObject
	rows   []flatObject
}

// Tabular is a result that can be converted to a Table.
type Tabular interface{ Table() Table }

func newTable[T Row](items ...T) Table {
	var zeroRow T
	table := Table{header: zeroRow.toCells(), rows: make([]flatObject, len(items))}
	for i, item := range items {
		table.rows[i] = item.toCells()
	}
	return table
}

// Sanitize returns a copy of t in which each text is one line that is inert in a terminal or a CI log.
func (t Table) Sanitize() Table {
	t.rows = slices.Clone(t.rows)
	for i := range t.rows {
		t.rows[i] = slices.Clone(t.rows[i])
		for j, c := range t.rows[i] {
			if reflect.ValueOf(c.value).Kind() == reflect.String {
				t.rows[i][j].value = diag.SanitizeLine(fmt.Sprint(c.value))
			}
		}
	}
	return t
}

// WriteJSON writes an array with one flat object per row.
func (t Table) WriteJSON(w io.Writer) error {
	return json.MarshalWrite(w, t.rows, jsontext.AllowInvalidUTF8(true))
}

// flatObject is the cells of one row. Its JSON form is an object with the keys in column order.
type flatObject []cell

func (o flatObject) MarshalJSONTo(enc *jsontext.Encoder) error {
	if err := enc.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, c := range o {
		if err := enc.WriteToken(jsontext.String(c.column)); err != nil {
			return err
		}
		if err := json.MarshalEncode(enc, c.value); err != nil {
			return err
		}
	}
	return enc.WriteToken(jsontext.EndObject)
}

// WriteCSV writes a header and the rows. Text that a spreadsheet would run as a formula is prefixed
// with an apostrophe.
func (t Table) WriteCSV(w io.Writer) error {
	records := make([][]string, 1, 1+len(t.rows))
	for _, c := range t.header {
		records[0] = append(records[0], c.column)
	}
	for _, row := range t.rows {
		record := make([]string, len(row))
		for i, c := range row {
			record[i] = c.formatCSV()
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

func (c cell) formatCSV() string {
	switch value := c.value.(type) {
	case nil:
		return ""
	case string:
		if strings.IndexAny(value, "\t\r\n") == 0 || strings.IndexAny(strings.TrimSpace(value), "=+-@") == 0 {
			return "'" + value
		}
	case time.Time:
		return value.Format(time.RFC3339)
	}
	return fmt.Sprint(c.value)
}

// WriteText writes the main columns that are not empty, aligned for a terminal.
func (t Table) WriteText(w io.Writer) error {
	var columns []int
	for index := range t.header {
		if slices.ContainsFunc(t.rows, func(row flatObject) bool {
			return !row[index].detail && row[index].value != "" && row[index].value != nil
		}) {
			columns = append(columns, index)
		}
	}
	var aligned strings.Builder
	tabs := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	writeLine := func(row []cell, text func(cell) string) {
		for _, index := range columns {
			fmt.Fprint(tabs, text(row[index]), "\t")
		}
		fmt.Fprintln(tabs)
	}
	writeLine(t.header, func(c cell) string { return strings.ToUpper(strings.ReplaceAll(c.column, "_", " ")) })
	for _, row := range t.rows {
		writeLine(row, cell.formatText)
	}
	if err := tabs.Flush(); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(out, cmp.Or(strings.TrimRight(line, " \n"), "(none)"))
	}
	return out.Flush()
}

func (c cell) formatText() string {
	switch value := c.value.(type) {
	case nil:
		return ""
	case string:
		return diag.SanitizeLine(value)
	case time.Time:
		return value.Format("2006-01-02 15:04")
	case bool:
		if value {
			return "yes"
		}
		return "no"
	}
	return fmt.Sprint(c.value)
}
