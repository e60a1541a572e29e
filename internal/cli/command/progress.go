package command

import (
	"fmt"
	"strings"
)

// Progress draws a bar, with a text beside it, over the last one. It is for when standard error is a terminal.
func (e *Env) Progress(done, total int64, text string) {
	const width = 20
	full := int(min(width*done/total, width))
	_, _ = fmt.Fprintf(e.Err, "\r%s%s %s\x1b[K", strings.Repeat("█", full), strings.Repeat("░", width-full), text)
}

// ClearProgress takes the bar away.
func (e *Env) ClearProgress() { _, _ = fmt.Fprint(e.Err, "\r\x1b[K") }
