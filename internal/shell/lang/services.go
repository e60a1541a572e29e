package lang

import (
	"strings"

	"bailiff/internal/sys/words"
)

// Call is a call of a library that may reach a database or a service.
type Call struct {
	// Receiver is the name before the dot, as far as it is known: "requests", "Order", or "all" for "all().delete()".
	Receiver string
	Name     string
	Text     string // its first argument, such as a query or an address; it may hold lex.Unknown
	Method   string // the argument that is named "method"
	Forced   bool   // it is given {force: true}
	Bare     bool   // it is given nothing, or just {}
}

// serviceWords are found in the names of such calls.
const serviceWords words.Set = "exec query raw sql fetch request delete drop flush truncate destroy terminate purge sync"

// tellOfService passes on a call that has just been read, if its name says that it may reach a service.
func (r *reader) tellOfService(c call) {
	name := strings.ToLower(c.name)
	for word := range serviceWords.All() {
		if strings.Contains(name, word) && (word != "sync" || name == word) {
			emptyObject := r.is(-4, "(") && r.is(-3, "{") && r.is(-2, "}")
			force := c.named["force"].name
			r.Call(Call{
				Receiver: c.receiver.name[strings.LastIndexByte(c.receiver.name, '.')+1:], Name: c.name,
				Text: c.arg(0).text(), Method: c.named["method"].text(), Bare: len(c.args)+len(c.named) == 0 || emptyObject,
				Forced: force == "true",
			})
			return
		}
	}
}
