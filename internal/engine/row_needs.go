package engine

import (
	"slices"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/engine/table"
)

type attribute = table.Attribute

func need(what string, metBy func(*attribute) bool) table.Need {
	return table.Need{What: what, MetBy: metBy}
}

// fixed is a need that is settled when the option is given.
func fixed(what string, met bool) table.Need { return need(what, func(*attribute) bool { return met }) }

func given(isSet bool) table.Need { return fixed("a function that is not nil", isSet) }

func naming(names []string) table.Need {
	return fixed("one or more names or values, each given once", len(names) > 0 && len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names))
}

// What a row's options need of it.
var (
	inResource      = need("a resource", func(a *attribute) bool { return !a.IsSetting })
	topLevelSetting = need("a top-level setting that is a string, a bool or a number", func(a *attribute) bool {
		return a.IsSetting && a.Parent.Parent == nil && a.Shape == table.One
	})

	argument         = need("an argument", (*attribute).IsArgument)
	optional         = need("an Optional argument", func(a *attribute) bool { return a.Optional })
	optionalAlone    = need("a row that is Optional alone", func(a *attribute) bool { return a.Optional && !a.Computed })
	optionalComputed = need("an Optional, Computed argument", func(a *attribute) bool { return a.Optional && a.Computed })
	computed         = need("a Computed row", func(a *attribute) bool { return a.Computed })

	texts      = need("strings", func(a *attribute) bool { return a.Kind == table.Text })
	numbers    = need("numbers", func(a *attribute) bool { return a.Kind == table.Number })
	notBlock   = need("a row that is not a block", func(a *attribute) bool { return a.Kind != table.Object })
	plainList  = need("a list of strings or numbers", func(a *attribute) bool { return a.Shape == table.List && a.Kind != table.Object })
	plainMap   = need("a Map", func(a *attribute) bool { return a.Shape == table.Map })
	collection = need("a list, a set, a map or Blocks", func(a *attribute) bool { return a.Shape != table.One && !a.Single })

	oneBlock         = need("a Block", func(a *attribute) bool { return a.Single })
	severalBlocks    = need("Blocks", func(a *attribute) bool { return a.Kind == table.Object && !a.Single })
	keyedBlocksOrSet = need("Blocks with KeyedBy, or a set of strings", func(a *attribute) bool {
		return a.Keys != nil || a.Shape == table.Set && a.Kind == table.Text
	})
	notSharedBlocks = need("a row that is not Shared blocks", func(a *attribute) bool { return !a.Shared || a.Kind != table.Object })
	notShared       = need("a row that is not Shared", func(a *attribute) bool { return !a.Shared })

	changeable = need("an argument or a Derived row of a resource", func(a *attribute) bool {
		return !a.IsSetting && (a.IsArgument() || a.Derived != nil)
	})
	updatesOrStateOnly = need("a row with Updates or StateOnly", func(a *attribute) bool {
		return a.Effect == table.Updates || a.Effect == table.StateOnly
	})
	conditional  = need("a row with ReplacesIf", func(a *attribute) bool { return a.ReplacesIf != nil })
	knownToCloud = need("a row that the cloud takes", func(a *attribute) bool { return a.Effect != table.NoEffect && !a.SteersProvider() })
	notByFields  = need("a row that is not ByFields", func(a *attribute) bool { return a.Effect != table.ByFields })
	read         = need("a row that the cloud reports", (*attribute).IsRead)
)
