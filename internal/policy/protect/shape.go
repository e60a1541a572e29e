package protect

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"bailiff/internal/catalog"
	"bailiff/internal/launcher"
	"bailiff/internal/shell"
	"bailiff/internal/sys/words"
)

// The programs that manage services share a shape: a few words that name a kind of thing, and a verb.
//
//	gcloud sql instances delete shop     aws rds delete-db-instance …     heroku apps:destroy     kafka-topics --delete
const (
	finalVerbs words.Set = "delete destroy purge terminate drop wipe erase nuke truncate obliterate deprovision decommission " +
		"deregister unregister teardown"
	// These delete too, and are also everyday words for tidying up.
	everydayVerbs words.Set = "rm remove rb del prune forget flush expunge uninstall unset"
	// These count only with a database, or with what a known service keeps.
	vagueVerbs words.Set = "reset clear empty fresh"
	// After one of these, the words of a command line are names.
	keepingVerbs words.Set = "get list ls describe show help explain can-i create add new cp view search find grep wait exec ssh invoke install " +
		"generate plan preview validate lint status init"
	// namingVerbs do the same within a group of commands: "functions deploy delete-user". As a first word, one may be a group: "aws logs".
	namingVerbs words.Set = "deploy serve download call trigger read tail logs start restart"

	dataNouns words.Set = "database db table collection keyspace schema dataset datastore pg postgres"
	// serviceNouns are things that only a service has.
	serviceNouns words.Set = dataNouns + " bucket blob volume disk snapshot backup cluster instance droplet queue topic zone dns secret vault " +
		"tenant infra infrastructure vpc warehouse pvc pv statefulset"
	// durableNouns hold something that cannot be made again from the project's files. The tools on one's own machine use the later ones too.
	durableNouns words.Set = serviceNouns + " object archive storage server vm machine stack deployment environment namespace project app " +
		"application site service function stream subscription index indices domain record certificate repo repository registry " +
		"organization org account workspace network store data ns svc sts"
	// replaceableNouns come back by themselves, or are settings on this machine.
	replaceableNouns words.Set = "cache label tag tagging comment reaction alias context config configuration profile plugin extension component " +
		"completion login session lock preview worktree artifact dependency package temp tmp"

	confirmations words.Set = "--yes -y --confirm --auto-approve -auto-approve --no-confirm --skip-confirmation --permanent --permanently"
	// switches are the flags that take no value in any program.
	switches words.Set = confirmations + " --force --all --now --quiet"
)

// maxCommandWords is how many operands may come before the verb.
const maxCommandWords = 6

// deletion is a verb that deletes, with the words that say what.
type deletion struct {
	verb   string
	nouns  []string // the nearest to the verb first
	joined bool     // the verb and a noun are one word, as in "db:drop"
}

// findDeletion finds the verb among a command's first operands, or else among its flags.
func findDeletion(program string, args []string) (deletion, bool) {
	var before []string // the nearest first
	for at, arg := range args {
		afterFlag := mayBeValue(args, at)
		if arg == "--" || keepingVerbs.Has(arg) && !afterFlag || len(before) > maxCommandWords {
			return deletion{}, false
		}
		if !isCommandWord(arg) {
			continue
		}
		d, found := deletionIn(arg)
		switch {
		case found && !d.joined:
			d.nouns = slices.Concat(before[:min(1, len(before))], nextNouns(args[at+1:]))
			return d, true
		case found && len(before) > 1 && namingVerbs.Has(before[0]):
			return deletion{}, false
		case found && !afterFlag:
			return d, true
		case !afterFlag:
			parts := wordsOf(arg)
			before = slices.Insert(before, 0, parts[len(parts)-1])
		}
	}
	for _, arg := range args {
		if verb, isFlag := strings.CutPrefix(arg, "--"); isFlag && finalVerbs.Has(verb) {
			return deletion{verb: verb, nouns: append(before[:min(1, len(before))], wordsOf(program)...)}, true
		}
	}
	return deletion{}, false
}

// deletionIn reads one word, such as "delete", "delete-db-instance", "apps:destroy" or "batch-delete-image".
func deletionIn(word string) (deletion, bool) {
	parts := wordsOf(word)
	at := slices.IndexFunc(parts, func(part string) bool { return finalVerbs.Has(part) || everydayVerbs.Has(part) || vagueVerbs.Has(part) })
	if at < 0 || keepingVerbs.Any(parts[:at]) {
		return deletion{}, false
	}
	d := deletion{verb: parts[at], joined: len(parts) > 1}
	d.nouns = slices.Delete(parts, at, at+1)
	slices.Reverse(d.nouns) // English puts the head of a name last
	return d, true
}

// isCommandWord tells a subcommand from a flag, a path, an address or a sentence.
func isCommandWord(arg string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return arg != "" && len(arg) < 60 && strings.Contains(letters, arg[:1]) && strings.Trim(arg, letters+"0123456789:_-") == ""
}

// mayBeValue reports whether an argument follows a flag that may take it as its value.
func mayBeValue(args []string, at int) bool {
	return at > 0 && strings.HasPrefix(args[at-1], "-") && !strings.Contains(args[at-1], "=") && !switches.Has(args[at-1])
}

// nextNouns returns the kinds that the operand after a verb names: "pod", "pod/web" or "pods,jobs".
func nextNouns(args []string) []string {
	for at, arg := range args {
		if !strings.HasPrefix(arg, "-") && !mayBeValue(args, at) {
			kinds, _, _ := strings.Cut(arg, "/")
			return strings.Split(strings.ToLower(kinds), ",")
		}
	}
	return nil
}

// worth says what the thing that is deleted is worth. The nearest noun that is known decides.
func (d deletion) worth(replaceable words.Set) (durable, spare bool) {
	for _, noun := range d.nouns {
		switch {
		case hasNoun(replaceable, noun) || hasNoun(replaceableNouns, noun):
			spare = true
			if d.joined {
				return false, true
			}
		case hasNoun(durableNouns, noun):
			return true, false
		}
	}
	return false, spare
}

// counts reports whether the deletion is final. A program that is not known to be a service must show more.
func (d deletion) counts(call catalog.Call) bool {
	durable, spare := d.worth(call.Replaceable)
	switch {
	case spare, call.Tasks && !d.joined && d.verb != "destroy":
		return false
	case vagueVerbs.Has(d.verb):
		return d.names(dataNouns) || call.Service && d.names(serviceNouns)
	case call.Service:
		return durable || finalVerbs.Has(d.verb) || !d.joined
	case everydayVerbs.Has(d.verb):
		return d.names(serviceNouns)
	}
	inEarnest := confirmations.Any(call.Args) || slices.ContainsFunc(call.Args, namesProduction) || slices.ContainsFunc(call.Args, isRemoteAddress)
	return durable || inEarnest || d.verb == "destroy" && len(d.nouns) == 0
}

func (d deletion) names(kinds words.Set) bool {
	return slices.ContainsFunc(d.nouns, func(noun string) bool { return hasNoun(kinds, noun) })
}

func (d deletion) protection() string {
	if d.names(dataNouns) {
		return Data
	}
	return Infrastructure
}

// overwrites reports a command that brings something in, and is told to throw away what is there: "sync --delete", "load --replace".
func overwrites(args []string) bool {
	for _, way := range [...]struct{ verbs, flags words.Set }{
		{"sync rsync mirror", "-d --delete --delete-* --remove"},
		{"import load replace", "--replace --replace-all --force"},
		{"apply", "--prune"},
	} {
		given := func(arg string) bool { return fitsAny(way.flags, arg) && !strings.HasSuffix(arg, "=false") }
		if way.verbs.Any(args) && slices.ContainsFunc(args, given) {
			return true
		}
	}
	return false
}

// isRemoteAddress reports an address on another machine, such as a URL or an image in a registry.
func isRemoteAddress(arg string) bool {
	host := hostOf(arg)
	return (strings.Contains(arg, "://") && !strings.HasPrefix(arg, "file:") || strings.HasSuffix(host, ".io") && strings.Contains(arg, "/")) &&
		!strings.Contains(arg, " ") && !isLocalHost(host)
}

// shape judges a command whose entry, if it has one, lists no harms.
func (c *checker) shape(i int, call catalog.Call) {
	if c.carriesQuery(i, call) {
		return
	}
	d, found := findDeletion(call.Name, call.Args)
	if _, group, isSubcommand := strings.Cut(call.Name, " "); isSubcommand {
		d, found = findDeletion(call.Name, append(strings.Fields(group), call.Args...))
	}
	if found && !shell.Known(strings.Join(d.nouns, "")) {
		d.nouns = append(d.nouns, c.listedNouns(i)...)
	}
	if call.Service && overwrites(call.Args) {
		d, found = deletion{verb: "delete"}, true
	}
	if !found || !d.counts(call) || c.onTestService(i) {
		return
	}
	command := c.Effects.Commands[i]
	if d.protection() == Data && c.onSavedData(i, call.Settings) {
		return
	}
	c.loseBy(i, d.protection(), "delete something that no saved copy can bring back, with "+quote(command.Line()))
}

// listedNouns returns the kinds of thing that the same program lists earlier in the line: kubectl delete $(kubectl get pods).
func (c *checker) listedNouns(i int) (nouns []string) {
	for _, earlier := range c.Effects.Commands[:i] {
		if at := slices.Index(earlier.Args, "get"); at >= 0 && earlier.Program == c.Effects.Commands[i].Program {
			nouns = nextNouns(earlier.Args[at+1:])
		}
	}
	return nouns
}

// mcpTool judges a tool of an MCP server by its name. One that runs a query or a command has been turned into that command.
func (c *checker) mcpTool() {
	tool := c.Call.MCP
	if tool.Tool == "" || c.Call.Class != launcher.Other {
		return
	}
	d, found := deletionIn(tool.Tool)
	durable, _ := d.worth("object record data")
	sweeps := slices.Equal(d.nouns, []string{"many"}) && !hasFilter(c.Call.Input)
	if !found || !durable && !sweeps || vagueVerbs.Has(d.verb) {
		return
	}
	if sweeps {
		d.nouns = []string{"collection"}
	}
	names := []string{tool.Server}
	for _, value := range gjson.Parse(c.Call.Input).ForEach {
		if !strings.Contains(value.Str, " ") {
			names = append(names, value.Str)
		}
	}
	if !namesTestData(names) {
		would := "delete something that no saved copy can bring back, with the tool " + c.Call.Tool
		c.lose(Loss{Protection: d.protection(), Subject: c.Call.Tool + " " + c.Call.Input, Would: would, Command: -1})
	}
}

// hasFilter reports whether a tool's input picks some entries, by a condition or by a list. A condition may be JSON in a string.
func hasFilter(input string) bool {
	for _, value := range gjson.Parse(input).ForEach {
		inner := gjson.Parse(value.String())
		if inner.IsObject() && len(inner.Map()) > 0 || inner.IsArray() && len(inner.Array()) > 0 {
			return true
		}
	}
	return false
}
