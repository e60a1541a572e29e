package catalog

import "strings"

// Options is a command's arguments, sorted into flags and operands.
type Options struct {
	Flags    []Flag
	Operands []string
	Dashes   int // how many operands come before "--"; -1 without one
}

// Flag is one flag, with its dashes, and its value if it has one.
type Flag struct{ Name, Value string }

// Style says how a program reads its flags.
type Style struct {
	Values     Words // the flags that take a value
	Attached   Words // the short flags whose value, if any, is the rest of their word
	WholeFlags bool  // "-abc" is one flag, not three
	InOrder    bool  // the first operand ends the flags
}

// maxCluster bounds the flags taken from one word such as "-abc".
const maxCluster = 32

// Parse sorts args.
func (s Style) Parse(args []string) Options {
	o := Options{Dashes: -1}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			o.Dashes = len(o.Operands)
			o.Operands = append(o.Operands, args[i+1:]...)
			return o
		case len(arg) > 1 && arg[0] == '-':
			if s.addFlags(&o, arg) && i+1 < len(args) {
				i++
				o.Flags[len(o.Flags)-1].Value = args[i]
			}
		case s.InOrder:
			o.Operands = args[i:]
			return o
		default:
			o.Operands = append(o.Operands, arg)
		}
	}
	return o
}

// addFlags adds the flags in one word, and reports whether the next word is the last one's value.
func (s Style) addFlags(o *Options, arg string) (takesNext bool) {
	name, value, joined := strings.Cut(arg, "=")
	if arg[1] == '-' || s.WholeFlags || len(name) > 2 && s.Values.Has(name) {
		o.Flags = append(o.Flags, Flag{name, value})
		return !joined && s.Values.Has(name)
	}
	for i := 1; i < min(len(arg), maxCluster); i++ {
		name, rest := "-"+arg[i:i+1], arg[i+1:]
		if takes := s.Values.Has(name); takes || s.Attached.Has(name) {
			if len(rest) > 1 { // "-o=file", but not cut's "-d="
				rest = strings.TrimPrefix(rest, "=")
			}
			o.Flags = append(o.Flags, Flag{name, rest})
			return takes && rest == ""
		}
		o.Flags = append(o.Flags, Flag{Name: name})
	}
	return false
}

// Has reports whether one of the flags is given, and not switched off by the
// value "false" or "none". A name such as "--format=json" asks for that value.
func (o Options) Has(names Words) bool {
	for _, f := range o.Flags {
		if names.Has(f.Name) && f.Value != "false" && f.Value != "none" {
			return true
		}
		if f.Value != "" && strings.Contains(string(names), "=") && names.Has(f.Name+"="+f.Value) {
			return true
		}
	}
	return false
}

// Value returns the last value given to one of the flags.
func (o Options) Value(names Words) string {
	if all := o.All(names); len(all) > 0 {
		return all[len(all)-1]
	}
	return ""
}

// All returns every value given to one of the flags.
func (o Options) All(names Words) []string {
	var values []string
	for _, f := range o.Flags {
		if names.Has(f.Name) {
			values = append(values, f.Value)
		}
	}
	return values
}

// Operand returns the operand at i, or "".
func (o Options) Operand(i int) string {
	if i < 0 || i >= len(o.Operands) {
		return ""
	}
	return o.Operands[i]
}
