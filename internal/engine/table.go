package engine

import "github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"

// Table makes the rows, steps and paths of a resource whose model is M and whose
// client is C. Declare one as a variable; its zero value is all it needs.
type Table[M, C any] struct{}

// Rows collects a table.
func (Table[M, C]) Rows(rows ...Row[M, C]) []Row[M, C] { return rows }

// String declares a string.
func (t Table[M, C]) String(name, doc string) Row[M, C] {
	return t.row(name, doc, table.One, table.Text)
}

// Bool declares a bool.
func (t Table[M, C]) Bool(name, doc string) Row[M, C] { return t.row(name, doc, table.One, table.Bool) }

// Number declares a number. It must be whole if its field is an integer.
func (t Table[M, C]) Number(name, doc string) Row[M, C] {
	return t.row(name, doc, table.One, table.Number)
}

// Strings declares a list of strings, or with AsSet a set.
func (t Table[M, C]) Strings(name, doc string) Row[M, C] {
	return t.row(name, doc, table.List, table.Text)
}

// Numbers declares a list of numbers.
func (t Table[M, C]) Numbers(name, doc string) Row[M, C] {
	return t.row(name, doc, table.List, table.Number)
}

// Map declares a map of strings.
func (t Table[M, C]) Map(name, doc string) Row[M, C] { return t.row(name, doc, table.Map, table.Text) }

// Block declares a block that appears once at most. The effect of any block is
// that of adding or removing one; its rows have effects of their own.
func (t Table[M, C]) Block(name, doc string, rows ...Row[M, C]) Row[M, C] {
	block := t.Blocks(name, doc, rows...)
	block.attr.Single = true
	return block
}

// Blocks declares a repeatable block. Blocks are matched by position unless
// KeyedBy says otherwise. With Computed alone they are a list of objects.
func (t Table[M, C]) Blocks(name, doc string, rows ...Row[M, C]) Row[M, C] {
	blocks := t.row(name, doc, table.List, table.Object)
	blocks.attr.Children = attributesOf(rows)
	return blocks
}

func (Table[M, C]) row(name, doc string, shape table.Shape, kind table.Kind) Row[M, C] {
	return Row[M, C]{table.Attribute{Name: name, Doc: doc, Shape: shape, Kind: kind}}
}

func attributesOf[M, C any](rows []Row[M, C]) []*table.Attribute {
	attrs := make([]*table.Attribute, len(rows))
	for i, row := range rows {
		attrs[i] = &row.attr
	}
	return attrs
}
