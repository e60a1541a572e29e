package shell

import (
	"cmp"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"bailiff/internal/sys/words"
)

// testExpr decides [[ … ]] where it can.
func (a *analyzer) testExpr(x syntax.TestExpr) truth {
	if !a.deeper() {
		return maybe
	}
	defer func() { a.nesting-- }()
	switch x := x.(type) {
	case *syntax.Word:
		return a.unary("-n", a.text(x))
	case *syntax.ParenTest:
		return a.testExpr(x.X)
	case *syntax.UnaryTest:
		if word, ok := x.X.(*syntax.Word); ok && x.Op != syntax.TsNot {
			return a.unary(x.Op.String(), a.text(word))
		}
		return -a.testExpr(x.X)
	case *syntax.BinaryTest:
		left, isWord := x.X.(*syntax.Word)
		right, both := x.Y.(*syntax.Word)
		switch op := x.Op.String(); {
		case op == "&&":
			return min(a.testExpr(x.X), a.testExpr(x.Y))
		case op == "||":
			return max(a.testExpr(x.X), a.testExpr(x.Y))
		case !isWord || !both:
		case op == "=" || op == "==":
			return matches(a.pattern(right), a.text(left))
		case op == "!=":
			return -matches(a.pattern(right), a.text(left))
		default:
			return binary(a.text(left), op, a.text(right))
		}
	}
	return maybe
}

// test decides the command of that name where it can.
func (a *analyzer) test(args []string) truth {
	switch {
	case len(args) > 4:
	case len(args) == 0:
		return no
	case len(args) == 1:
		return a.unary("-n", args[0])
	case args[0] == "!":
		return -a.test(args[1:])
	case len(args) == 2:
		return a.unary(args[0], args[1])
	case len(args) == 3:
		return binary(args[0], args[1], args[2])
	}
	return maybe
}

func (a *analyzer) unary(op, operand string) truth {
	switch {
	case !Known(operand):
	case op == "-n" || op == "-z":
		return truthOf(operand == "" == (op == "-z"))
	case listed("-e -f -d", op) && a.settled() && Known(a.abs(operand)) && !device(operand):
		kind := a.stat(operand).kind
		return truthOf(operand != "" && kind != missing && (op == "-e" || kind == folder == (op == "-d")))
	}
	return maybe
}

func binary(left, op, right string) truth {
	if !Known(left) || !Known(right) {
		return maybe
	}
	if op == "=" || op == "==" || op == "!=" {
		return truthOf(left == right == (op != "!="))
	}
	x, errLeft := strconv.Atoi(left)
	y, errRight := strconv.Atoi(right)
	if errLeft != nil || errRight != nil || !listed("-eq -ne -lt -le -gt -ge", op) {
		return maybe
	}
	return truthOf(listed([...]words.Set{"-lt -le -ne", "-eq -le -ge", "-gt -ge -ne"}[cmp.Compare(x, y)+1], op))
}
