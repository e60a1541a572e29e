package git

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A patternTrial is a repository in which each of many folders has a file of random lines.
type patternTrial struct {
	Repo
	*rand.Rand
	t     *testing.T
	names []string          // to ask about
	texts map[string]string // by folder
}

func (p *patternTrial) pick(from ...string) string { return from[p.IntN(len(from))] }

func (p *patternTrial) pattern() (text string) {
	for range 1 + p.IntN(3) {
		text += "/" + p.pick("a", "b", "A", "*", "**", "***", "*.log", "*.LOG", "a*", "*b", "?", "a?", "?**", "**.log", "[ab]", "[!a]", "[^b]*", "[a-c]",
			"[]a]", "[a-]", "[[:digit:]]", "a[[:space:]]b", "[![:alpha:]]", "[a", "{a,b}", `\#c`, `\!c`, `\[a\]`, "é", "a[!x]b")
	}
	return p.pick("", "", "", "/") + text[1:] + p.pick("", "", "", "/")
}

// newPatternTrial saves the lines as editors do: with either line end, a byte-order mark, or no last line end.
func newPatternTrial(t *testing.T, script, file string, line func(*patternTrial) string) *patternTrial {
	r, _ := build(t, script)
	p := &patternTrial{Repo: r, Rand: rand.New(rand.NewPCG(1, uint64(len(script)))), t: t, texts: map[string]string{}}
	name := func() string {
		return p.pick("a", "b", "A", "ab", "x.log", "X.Log", ".a", "7", "]", "-", "{a,b}", "#c", "!c", "[a]", "[a", "a b", "a ", "éé")
	}
	for n := range 150 {
		dir, end := fmt.Sprint("d", n), p.pick("\n", "\r\n")
		p.texts[dir] = p.pick("", "\ufeff") + line(p) + end + p.pick("", "# a") + end + line(p) + end + line(p) + p.pick("", end)
		if os.Mkdir(filepath.Join(r.Root, dir), 0o755) != nil || os.WriteFile(filepath.Join(r.Root, dir, file), []byte(p.texts[dir]), 0o644) != nil {
			t.Fatal("cannot write", dir)
		}
		for range 10 {
			p.names = append(p.names, dir+"/"+name(), dir+"/"+name()+"/"+name(), dir+"/"+name()+"/"+name()+"/"+name())
		}
	}
	return p
}

// ask returns the fields that git prints about all the names.
func (p *patternTrial) ask(args ...string) []string {
	command := Command{Dir: p.Root, Stdin: []byte(strings.Join(p.names, "\x00")), Env: []string{"HOME=" + p.Root, "GIT_CONFIG_NOSYSTEM=1"}}
	out, err := command.Output(context.Background(), append(args, "-z", "--stdin")...)
	if err != nil || len(out) < 1000 {
		p.t.Fatal(out, err)
	}
	return strings.Split(out, "\x00")
}

func (p *patternTrial) want(name string, got, want any) {
	if dir, _, _ := strings.Cut(name, "/"); got != want {
		p.t.Errorf("%q is %v, and to git %v, by %q", name, got, want, p.texts[dir])
	}
}

var caseSettings = []string{"true", "git config core.ignorecase true"}

func TestRandomIgnoreFilesAgreeWithGit(t *testing.T) {
	for _, script := range caseSettings {
		p := newPatternTrial(t, script, ".gitignore", func(p *patternTrial) string {
			return p.pick("", "", "", "!", " ") + p.pattern() + p.pick("", "", "", "", "  ", `\ `, "\t", " # why")
		})
		ignored, ignore := p.ask("check-ignore"), p.IgnoreWith(p.Config(""), "")
		for _, name := range p.names {
			p.want(name, ignore.Match(name), slices.Contains(ignored, name))
		}
	}
}

func TestRandomAttributesAgreeWithGit(t *testing.T) {
	for _, script := range caseSettings {
		p := newPatternTrial(t, script+"; echo 'ab filter=strip' > .git/info/attributes", ".gitattributes", func(p *patternTrial) string {
			attribute := func() string {
				return p.pick(" ", "\t", "   ") + p.pick("text", "text=auto", "-text", "!text", "binary", "eol=crlf", "filter=lfs", "filter=strip", "-filter",
					"!filter", "ident", "-ident", "diff")
			}
			return p.pick("", "", " ") + p.pattern() + attribute() + attribute()
		})
		fields, attributes := p.ask("check-attr", "text", "eol", "filter", "ident"), p.Attributes(p.Config(""), "")
		for i, name := range p.names {
			text, eol, filter, ident := fields[12*i+2], fields[12*i+5], fields[12*i+8], fields[12*i+11]
			want := Verbatim
			switch {
			case ident == "set" || filter == "strip":
				want = Filtered
			case filter == "lfs":
				want = LFS
			case text == "set" || text == "auto" || eol == "crlf" && text != "unset":
				want = LineEnds
			}
			p.want(name, attributes.Conversion(name), want)
		}
	}
}
