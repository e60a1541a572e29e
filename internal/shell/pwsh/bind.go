package pwsh

import (
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/words"
)

// Every cmdlet has these. Stream and UseTransaction exist only on Windows.
const (
	commonValues words.Set = "ErrorAction=ea WarningAction=wa InformationAction=infa ProgressAction=proga ErrorVariable=ev WarningVariable=wv " +
		"InformationVariable=iv OutVariable=ov OutBuffer=ob PipelineVariable=pv Stream"
	commonSwitches words.Set = "Verbose=vb Debug=db WhatIf=wi Confirm=cf UseTransaction=usetx"
)

// Shape is all that binding needs to know of an argument.
type Shape struct {
	Name     string // after the dash; empty for a plain value
	HasValue bool   // it is "-Name:value"
}

// Signature returns the parameters of a function or a script, in the form of a cmdlet's. What is left over goes to "args".
func (b *Block) Signature() *Cmdlet {
	c := &Cmdlet{}
	for _, p := range b.Parameters {
		if p.Switch {
			c.Switches = c.Switches.With(words.Set(p.Name))
		} else {
			c.Positional = c.Positional.With(words.Set(p.Name))
		}
	}
	c.Positional = c.Positional.With("args...")
	return c
}

// Bind returns the parameter that each argument gives a value to. That is "" for a name whose value
// comes next, and for an argument that does not fit. It reports false if PowerShell would refuse the call.
func (c *Cmdlet) Bind(arguments []Shape) (to []string, ok bool) {
	to, ok = make([]string, len(arguments)), true
	var unnamed []int
	for i := 0; i < len(arguments); i++ {
		if arguments[i].Name == "" {
			unnamed = append(unnamed, i)
			continue
		}
		name, isSwitch := c.parameter(arguments[i].Name)
		switch {
		case name == "":
			ok = false
		case isSwitch || arguments[i].HasValue:
			to[i] = name
		case i+1 < len(arguments) && arguments[i+1].Name == "":
			i++
			to[i] = name
		default:
			ok = false
		}
	}
	for spelling := range c.Positional.All() {
		spelling, takesRest := strings.CutSuffix(spelling, "...")
		name, _, _ := strings.Cut(spelling, "=")
		if slices.Contains(to, name) || name == "Path" && slices.Contains(to, "LiteralPath") {
			continue
		}
		for more := true; more && len(unnamed) > 0; more = takesRest {
			to[unnamed[0]], unnamed = name, unnamed[1:]
		}
	}
	return to, ok && len(unnamed) == 0
}

// parameter returns the parameter that a name stands for, which may be cut short as long as only one fits.
// The cmdlet's own parameters go before the common ones.
func (c *Cmdlet) parameter(given string) (name string, isSwitch bool) {
	if !lex.Known(given) {
		return "", false
	}
	own := c.Positional.With(c.Values)
	for _, try := range [...]struct {
		values, switches words.Set
		whole            bool
	}{{own, c.Switches, true}, {commonValues, commonSwitches, true}, {own, c.Switches, false}, {commonValues, commonSwitches, false}} {
		switches := fitting(try.switches, given, try.whole)
		all := append(fitting(try.values, given, try.whole), switches...)
		if len(all) == 1 {
			return all[0], len(switches) == 1
		}
		if len(all) > 1 {
			break
		}
	}
	return "", false
}

// fitting returns the parameters with a spelling that is given, or if not whole starts with it.
func fitting(parameters words.Set, given string, whole bool) (names []string) {
	for parameter := range parameters.All() {
		spellings := strings.Split(strings.TrimSuffix(parameter, "..."), "=")
		if slices.ContainsFunc(spellings, func(s string) bool {
			return len(s) >= len(given) && strings.EqualFold(s[:len(given)], given) && (!whole || len(s) == len(given))
		}) {
			names = append(names, spellings[0])
		}
	}
	return names
}
