package lang

import (
	"slices"
	"strings"

	"bailiff/internal/sys/words"
)

// This file follows a file's text from the call that reads it to one that prints
// or sends it. The whole text is followed, and a setting that is picked from it by its name.

const (
	readers words.Set = "open fopen read_text read_bytes readFile readFileSync readTextFile readTextFileSync createReadStream " +
		"file_get_contents readfile dotenv_values read_csv read_json read_excel read_parquet"
	// rubyReaders are methods of File and IO.
	rubyReaders words.Set = "read readlines binread foreach"
	// keepers return all of the text that they are given, in some form.
	keepers words.Set = "read readline readlines splitlines lines strip rstrip trim chomp decode encode toString text str String repr " +
		"list dict items values join format load loads safe_load parse dump dumps stringify inspect b64encode btoa hex " +
		"base64_encode json_decode json_encode fread reader DictReader head tail to_string"
	printers words.Set = "print pprint puts p pp log error info dir table echo var_dump print_r readfile"
	senders  words.Set = "post put patch fetch urlopen Request request send sendall"
)

// Source is a file whose text a value holds, or one setting in it.
type Source struct {
	File    string
	Setting string // empty for the whole text
}

// maxHeld bounds the files that one value is followed for.
const maxHeld = 16

// held returns the files whose text is in any of the values.
func held(values ...value) []Source {
	var files []Source
	for _, v := range values {
		for _, file := range v.holds {
			if len(files) < maxHeld && !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// passOn records what a call reads, prints or sends, and returns the files whose text its result holds.
func (r *reader) passOn(c call) []Source {
	var read []Source
	for _, file := range r.filesRead(c) {
		read = append(read, Source{File: file})
		if r.Spend(1) {
			r.Open(file)
		}
	}
	given := held(append([]value{{holds: read}}, c.args...)...)
	switch {
	case printers.Has(c.name), c.name == "write" && strings.Contains(c.receiver.name, "std"):
		for _, file := range given {
			r.Print(file)
		}
	case senders.Has(c.name):
		for _, file := range held(value{holds: given}, c.keyword("data json files body content")) {
			r.Send(file)
		}
	case getsVariable(c):
		return r.variable(c.arg(0).text()).holds
	case read != nil:
		return given
	case listed("list join", c.name) && environments.Has(c.arg(0).name): // these take only the names
	case keepers.Has(c.name), c.name == "split" && c.arg(0).text() == "\n":
		return held(c.receiver, value{holds: given})
	}
	return nil
}

// filesRead returns the files that a call opens for reading.
func (r *reader) filesRead(c call) []string {
	switch {
	case sinkOf(c.name) == opens && r.l == &perl:
		if c.arg(1).text() == "<" {
			return c.arg(2).texts
		}
	case sinkOf(c.name) == opens && r.opened(r.withPath(c)) != nil: // for writing
	case c.name == "dotenv_values" && len(c.args)+len(c.named) == 0:
		return []string{usualSettings}
	case readers.Has(c.name):
		return r.withPath(c).args[0].texts
	case rubyReaders.Has(c.name) && listed("File IO", c.receiver.name), c.name == "file" && (r.l == &php || c.receiver.name == "Bun"):
		return c.arg(0).texts
	case c.name == "require" && strings.HasSuffix(c.arg(0).text(), ".json"):
		return c.arg(0).texts
	}
	return nil
}
