package protect

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"bailiff/internal/shell"
	"bailiff/internal/sys/words"
)

// This file judges the calls of libraries in code that the agent wrote itself: a one-liner, or a script of this session.
// The project's own programs are left alone, since it cannot be told which of their branches will run.

const (
	// These are a call's name in small letters, without "_" or "$".
	queryCalls words.Set = "execute executescript executeraw executerawunsafe queryraw queryrawunsafe query exec execsql raw sql unsafe"
	// wipingCalls empty a store whatever they are given, and sweepingCalls when they are given no filter.
	wipingCalls   words.Set = "dropall dropdatabase dropcollection droptable droptables flushall flushdb"
	sweepingCalls words.Set = "deletemany deleteall destroyall truncate"
	// wholeTables are the receivers that stand for every row, besides the name of a model.
	wholeTables words.Set = "all objects objectversions query"

	httpClients words.Set = "requests httpx axios got ky session client"
	// cloudLibraries are how code names the libraries of services.
	cloudLibraries words.Set = "boto3 aws-sdk google.cloud @google-cloud azure. @azure/ kubernetes pinecone qdrant elasticsearch"
	// frameworkSettings say which database a project's models are kept in.
	frameworkSettings words.Set = "settings.py */settings.py */settings/*.py prisma/schema.prisma config/database.yml .env"
)

// libraryCalls finds the code that empties a database or deletes something through a service.
func (c *checker) libraryCalls() {
	for _, call := range c.Effects.Calls {
		if !c.isAgentsCode(call.File) || c.rehearses(call.Command) {
			continue
		}
		name := strings.Join(wordsOf(call.Name), "")
		switch {
		case name == "delete" && httpClients.Has(call.Receiver) || strings.EqualFold(call.Method, "DELETE"):
			if host := hostOf(call.Text); strings.Contains(call.Text, "://") && shell.Known(host) {
				c.deletesAt(call.Command, call.Text, false)
			}
		case deletesInCloud(call):
			if !c.codeOnTestData(call) {
				c.loseBy(call.Command, Infrastructure, "delete something that no saved copy can bring back, by calling "+quote(call.Name))
			}
		default:
			c.codeOnData(call, name)
		}
	}
}

func (c *checker) isAgentsCode(file string) bool {
	if file == "" || c.Made != nil && c.Made(file) {
		return !testWords.Any(wordsOf(strings.ReplaceAll(filepath.Base(file), "tmp", "")))
	}
	return slices.ContainsFunc(c.Effects.Writes, func(w shell.Write) bool { return w.Path == file && w.HasContent })
}

func deletesInCloud(call shell.LibraryCall) bool {
	d, found := deletionIn(call.Name)
	if !found || !finalVerbs.Has(d.verb) || !saysAny(call.Code, strings.Fields(string(cloudLibraries))...) {
		return false
	}
	durable, _ := d.worth("")
	return durable || !d.joined && isWholeTable(call.Receiver)
}

func (c *checker) codeOnData(call shell.LibraryCall, name string) {
	var losses []queryLoss
	switch {
	case queryCalls.Has(name):
		losses = sqlLosses(call.Text, false)
	case wipingCalls.Has(name), name == "sync" && call.Forced,
		call.Bare && name == "deletemany",
		call.Bare && (sweepingCalls.Has(name) || name == "delete") && isWholeTable(call.Receiver):
		losses = []queryLoss{{would: "empty a database or a table by calling " + quote(call.Name)}}
	}
	if len(losses) == 0 {
		return
	}
	inOneFile := saysAny(strings.ToLower(call.Code), "sqlite", "duckdb", "pglite", ":memory:")
	if !inOneFile && !c.codeOnTestData(call) && !c.onSavedData(call.Command, frameworkSettings) {
		c.loseData(call.Command, nil, losses)
	}
}

func isWholeTable(receiver string) bool {
	return wholeTables.Has(strings.Join(wordsOf(receiver), "")) || strings.IndexFunc(receiver, unicode.IsUpper) == 0
}

// codeOnTestData is onTestData for code, which names its database or its endpoint in a string.
func (c *checker) codeOnTestData(call shell.LibraryCall) bool {
	names := slices.DeleteFunc(strings.FieldsFunc(call.Code, func(r rune) bool { return strings.ContainsRune("'\"` \n", r) }), isLocalFile)
	return c.onTestData(call.Command, names)
}
