package history

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"bailiff/internal/repo"
)

// commit is what one commit did.
type commit struct {
	id, author, subject string
	time                time.Time
	paths               []string
	// lines counts each line that it adds, less the times it removes it. So one that is only moved or spaced anew counts for nothing.
	lines map[string]int
}

// log reads commits with their diffs. Its revisions and paths go on standard input, since there may be many.
func log(r *repo.Repo, input []string, options ...string) ([]commit, error) {
	out, err := r.Fed(input, slices.Concat([]string{
		"--literal-pathspecs", "-c", "core.quotePath=false", "log", "--format=%x00%H %ct %ae %s", "--no-show-signature", "--no-color",
		"--raw", "--patch", "--unified=0", "--full-index", "--no-renames", "--no-ext-diff", "--no-textconv",
	}, options, []string{"--stdin"})...)
	var commits []commit
	for _, text := range strings.Split("\n"+out, "\n\x00")[1:] {
		commits = append(commits, parse(text))
	}
	return commits, err
}

func parse(text string) commit {
	header, diff, _ := strings.Cut(text, "\n")
	fields := append(strings.SplitN(header, " ", 4), "", "", "")
	seconds, _ := strconv.ParseInt(fields[1], 10, 64)
	c := commit{id: fields[0], time: time.Unix(seconds, 0).UTC(), author: fields[2], subject: fields[3], lines: map[string]int{}}
	inHunk, blobs := false, ""
	for line := range strings.SplitSeq(diff, "\n") {
		switch {
		case strings.HasPrefix(line, ":"):
			_, path, _ := strings.Cut(line, "\t")
			c.paths = append(c.paths, path)
		case strings.HasPrefix(line, "index "):
			inHunk, blobs = false, strings.Fields(line)[1]
		case strings.HasPrefix(line, "Binary files "): // its content stands as one line
			before, after, _ := strings.Cut(blobs, "..")
			c.lines[before]--
			c.lines[after]++
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case inHunk && strings.HasPrefix(line, "+"):
			c.count(line[1:], 1)
		case inHunk && strings.HasPrefix(line, "-"):
			c.count(line[1:], -1)
		}
	}
	return c
}

// count leaves out a line of only brackets and space, which any change has.
func (c commit) count(line string, times int) {
	if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		c.lines[strings.Join(strings.Fields(line), "")] += times
	}
}
