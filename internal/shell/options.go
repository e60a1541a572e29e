package shell

import "strings"

// options is a command's arguments, sorted into flags and operands.
type options struct {
	flags    []flag
	operands []string
	dashes   int // how many operands come before "--"; -1 without one
}

type flag struct{ name, value string }

// flagStyle says how a program reads its flags.
type flagStyle struct {
	values   string // the flags that take a value
	attached string // the short flags whose value, if any, is the rest of their word
	words    bool   // "-abc" is one flag, not three
	inOrder  bool   // the first operand ends the flags
}

// flags sorts args in the usual style.
func flags(args []string, values string) options { return flagStyle{values: values}.parse(args) }

// leading sorts args up to the first operand.
func leading(args []string, values string) options {
	return flagStyle{values: values, inOrder: true}.parse(args)
}

func (s flagStyle) parse(args []string) options {
	o := options{dashes: -1}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		next := func() string {
			i++
			if i < len(args) {
				return args[i]
			}
			return ""
		}
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			o.dashes = len(o.operands)
			o.operands = append(o.operands, args[i+1:]...)
			return o
		case len(arg) < 2 || arg[0] != '-':
			if s.inOrder {
				o.operands = args[i:]
				return o
			}
			o.operands = append(o.operands, arg)
		case arg[1] == '-' || s.words || len(name) > 2 && listed(s.values, name):
			if !joined && listed(s.values, name) {
				value = next()
			}
			o.flags = append(o.flags, flag{name, value})
		default:
			for j := 1; j < min(len(arg), 32); j++ {
				f := flag{name: "-" + arg[j:j+1]}
				if takes := listed(s.values, f.name); takes || listed(s.attached, f.name) {
					f.value = strings.TrimPrefix(arg[j+1:], "=")
					if takes && j+1 == len(arg) {
						f.value = next()
					}
					j = len(arg)
				}
				o.flags = append(o.flags, f)
			}
		}
	}
	return o
}

// has reports whether one of the space-separated flags is given, and not
// switched off. A name such as "--format=json" asks for that value.
func (o options) has(names string) bool {
	for _, f := range o.flags {
		if listed(names, f.name) && f.value != "false" && f.value != "none" ||
			f.value != "" && strings.Contains(names, "=") && listed(names, f.name+"="+f.value) {
			return true
		}
	}
	return false
}

// value returns the last value given to one of the flags.
func (o options) value(names string) string {
	if all := o.all(names); len(all) > 0 {
		return all[len(all)-1]
	}
	return ""
}

func (o options) all(names string) []string {
	var values []string
	for _, f := range o.flags {
		if listed(names, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

// operand returns the operand at i, or "".
func (o options) operand(i int) string { return at(o.operands, i) }

func at(list []string, i int) string {
	if i < 0 || i >= len(list) {
		return ""
	}
	return list[i]
}

// from returns the list without its first n elements.
func from(list []string, n int) []string { return list[min(n, len(list)):] }

// orHere returns paths, or the working folder if there are none.
func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}
