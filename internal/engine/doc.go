// Package engine is what a cloud's code is written against. It knows no cloud.
// DESIGN.md tells the life of a plan and an apply, and which option to use when.
//
// A [Resource] has a model, which is a plain struct with `tf` tags, and one
// [Row] per attribute. The row says what a change does: it runs a [Step],
// replaces the resource, or reaches only the state. Plan and apply find the
// changes with one function and look up the same rows, so they cannot disagree.
//
//	var t engine.Table[server, *Client]
//
//	var resize = t.Step("resizing", sendSize, "Resize").NeedsStop()
//
//	var rows = t.Rows(
//		t.String("image", "The image to boot.").Required().Replaces(),
//		t.String("size", "The size.").Required().SameText(strings.EqualFold).Updates(resize),
//		t.String("address", "The public address.").Computed().ChangesWith(engine.AnyRestart),
//	)
//
// # Phases
//
// Each function of a table gets the type of its phase, which offers only what is
// true there: [Config], [Comparison], [Draft], [Plan], [Replacement], [Change],
// [Create], [Update], [Read] or [Delete].
// A function that gets no context makes no call.
//
// # Models
//
// A field is a string, bool, int, int32, int64, float32 or float64, a pointer
// to one, a slice of strings or integers, or a map[string]string. A Block is a
// pointer to a struct, and Blocks are a slice of structs.
//
// Null and the zero value are one value, unless the field is a pointer. Null
// reads as the row's Default if it has one. What is unknown reads as zero, so
// in a create or a step, zero or nil in an Optional().Computed() field means
// "leave it to the cloud". An unknown element of a list or map reads as a text
// that equals no real one.
//
// The plan keeps the stored spelling of a value that means the same. So a step
// finds what changed by comparing [Update.Old] with [Update.New], and a read
// returns what the cloud says without regard to spelling or order.
//
// # Names
//
// Where a row's option takes an attribute's name, it is looked up among the
// row's siblings, then in each enclosing block in turn. Dots descend into
// blocks: "shape_config.ocpus". Functions name an attribute by a [Path].
// Both are checked at load.
package engine
