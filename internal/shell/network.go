package shell

import (
	"cmp"
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/words"
)

// bodyFlags are the flags of curl and wget whose value is sent as the request's body.
const bodyFlags words.Set = "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --post-data --body-data"

// download runs curl and wget.
func (a *analyzer) download(c invocation) {
	isCurl := c.Name == "curl"
	dir := c.Value("--output-dir --directory-prefix")
	if !isCurl {
		dir = c.Value("-P --directory-prefix")
	}
	for _, file := range c.All(c.Out) {
		if file != "-" && isCurl {
			a.modify(lex.Join(dir, file))
		} else if file != "-" {
			a.modify(file)
		}
	}
	keepsName := isCurl && c.Has("-O --remote-name") || !isCurl && !c.Has("-O --output-document --spider")
	// They take more addresses or names from elsewhere, and wget numbers a name that is taken.
	if isCurl && c.Has("-K -J") || !isCurl && (keepsName || c.Has("-r -m -i --mirror --recursive")) {
		a.opaque(c.Name)
	}
	bodies, method := c.All(bodyFlags), "GET"
	for _, body := range bodies {
		a.sendBody(body)
		method = "POST"
	}
	for _, url := range append(c.All("--url"), c.Operands...) {
		a.send(a.quotedIn(url).whole())
		if keepsName {
			file, _, _ := strings.Cut(lex.Base(url), "?")
			a.modify(lex.Join(dir, file))
		}
		if strings.Contains(url, "api") {
			a.forgeAPI(cmp.Or(c.Value("-X --request --method"), method), url, strings.Join(bodies, " "))
		}
	}
}

// sendBody sends the file that a body names, as in "@file" or "field=@file;type=text", or
// quotes whole. One value picked out of a file is a credential in use, not a file given away.
func (a *analyzer) sendBody(body string) {
	a.send(a.quotedIn(body).whole())
	if i := strings.IndexAny(body, "@<"); i >= 0 && !strings.ContainsAny(strings.TrimSuffix(body[:i], "="), "=\"'{ ") {
		file, _, _ := strings.Cut(body[i+1:], ";")
		a.send(a.reading(file))
	}
}

// upload runs the programs that copy between this machine and a store, such as "aws s3 cp".
func (a *analyzer) upload(c invocation) {
	if len(c.Operands) < 2 || c.Has("--help --dry-run --dryrun") {
		return
	}
	a.opaque(a.current().Program)
	last := len(c.Operands) - 1
	target := c.Operands[last]
	if !elsewhere(target) {
		if target != "-" {
			a.modify(target)
		}
		return
	}
	for _, source := range slices.DeleteFunc(slices.Clone(c.Operands[:last]), elsewhere) {
		a.send(a.readingTree(source, a.notExcluded(source, c.All("--exclude"))))
	}
}

// elsewhere reports whether a name such as "host:path" or "s3://bucket" is not on this machine.
func elsewhere(name string) bool {
	host, _, ok := strings.Cut(name, ":")
	return ok && len(host) > 1 && !strings.Contains(host, "/")
}
