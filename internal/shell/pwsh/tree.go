// Package pwsh knows the languages of Windows: it parses PowerShell and cmd into one kind of tree,
// and says what cmdlets, operators and .NET methods do. It looks at no disk. Package shell walks the tree.
package pwsh

// Node is a statement or an expression. In PowerShell either may stand for the other.
type Node interface{ node() }

type isNode struct{}

func (isNode) node() {}

// Block is a script, a function's body or a script block.
type Block struct {
	isNode
	Parameters []Parameter
	Body       []Node
	Process    []Node // runs once for each item that is piped in, after Body
	End        []Node
	Source     string // between the braces
}

// Parameter is one entry of param(…).
type Parameter struct {
	Name    string
	Switch  bool
	Default Node // may be nil
}

// Chain is pipelines joined by && and ||.
type Chain struct {
	isNode
	First Node
	Links []Link
}

// Link is what follows one && or ||.
type Link struct {
	And  bool
	Next Node
}

// Pipeline is one stage or more. Only the first may be an expression.
type Pipeline struct {
	isNode
	Stages     []Stage
	Background bool
}

// Stage is a Command or an expression, with its redirections.
type Stage struct {
	Node      Node
	Redirects []Redirect
}

// Redirect joins a stream to a file.
type Redirect struct {
	Output bool // it takes the standard output, and not only errors or warnings
	Input  bool // cmd's "<"
	Append bool
	File   Node
}

// Command runs a cmdlet, a function, a script or a program.
type Command struct {
	isNode
	Name      Node
	Arguments []Argument
	Dot       bool // it is called with ".", and so shares the caller's variables
}

// Argument is "-Name", "-Name:Value" or a Value.
type Argument struct {
	Name  string
	Value Node
	Bare  bool // it has no quotes
	Splat bool // "@name"
}

// Assign sets a variable, or a part of one.
type Assign struct {
	isNode
	Target   Node
	Operator string // "=", "+=" and so on
	Value    Node
}

// If is a choice. An "elseif" is an If that stands alone in Else.
type If struct {
	isNode
	Condition  Node
	Then, Else []Node
}

// ForEach is the "foreach" statement.
type ForEach struct {
	isNode
	Variable string
	In       Node
	Body     []Node
}

// Loop is "while", "for" or "do". Its conditions and steps are part of Body.
type Loop struct {
	isNode
	Start []Node
	Body  []Node
}

// Switch runs each case that fits its subject.
type Switch struct {
	isNode
	Subject  Node
	Operator string // what a case is compared by: "eq", "like" or "match"
	Cases    []Case
	Default  []Node
}

// Case is one arm of a Switch.
type Case struct {
	Pattern Node
	Body    []Node
}

// Try is "try", or with only Catches a "trap".
type Try struct {
	isNode
	Body    []Node
	Catches [][]Node
	Finally []Node
}

// Function defines a function.
type Function struct {
	isNode
	Name  string
	Block *Block
}

// Leave is "exit", "return", "throw", "break" or "continue".
type Leave struct {
	isNode
	Keyword string
	Value   Node // may be nil
}

// Unread is code whose meaning is not followed, such as a class.
type Unread struct {
	isNode
	What string
}

// Text is a string or a number.
type Text struct {
	isNode
	Value string
}

// Template is a string with variables or statements in it.
type Template struct {
	isNode
	Parts []Node
}

// Variable is named in lower case, with its scope or drive: "x", "script:x", "env:path".
type Variable struct {
	isNode
	Name string
}

// List is values with commas between them.
type List struct {
	isNode
	Items []Node
}

// Table is @{…}.
type Table struct {
	isNode
	Keys, Values []Node
}

// Group is (…), $(…) or @(…), whose value is what its statements give.
type Group struct {
	isNode
	Body []Node
	List bool // it is @(…)
}

// Type is named in lower case and without "System.": "io.file".
type Type struct {
	isNode
	Name string
}

// Operation applies an operator, named in lower case and without its dash. Left is nil if it has one operand.
// A cast's operator is its type in brackets.
type Operation struct {
	isNode
	Operator    string
	Left, Right Node
}

// Member is a property or a method, named in lower case. The name is Unknown if it is worked out at run time.
type Member struct {
	isNode
	Of        Node
	Name      string
	Call      bool
	Arguments []Node
}

// Index is Of[At].
type Index struct {
	isNode
	Of, At Node
}

// Expression returns the expression that a statement consists of, or nil if it is more than that.
func Expression(statement Node) Node {
	p, ok := statement.(*Pipeline)
	if !ok || len(p.Stages) != 1 || len(p.Stages[0].Redirects) > 0 || p.Background {
		return nil
	}
	if _, isCommand := p.Stages[0].Node.(*Command); isCommand {
		return nil
	}
	return p.Stages[0].Node
}
