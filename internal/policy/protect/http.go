package protect

import (
	"cmp"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell"
	"bailiff/internal/sys/words"
)

// spareResources are the parts of an address whose deletion is a routine edit, such as taking a label off a pull request.
const spareResources words.Set = "comment label reaction assignee requested_reviewer review cache session login logout star starred " +
	"subscription notification lock scroll artifact"

// request judges an HTTP request that deletes something remote.
func (c *checker) request(i int, call catalog.Call) {
	options := call.Options()
	method, operands := options.Value(call.Method), options.Operands
	if call.Method == "operand" && len(operands) > 1 {
		method, operands = operands[0], operands[1:]
	}
	address := cmp.Or(options.Value("--url -Uri"), pickAddress(operands))
	deletes := strings.EqualFold(method, "DELETE") || strings.Contains(address, "/_delete_by_query") ||
		slices.ContainsFunc(call.Args, mutationDeletes) || mutationDeletes(c.Effects.Commands[i].Stdin)
	if deletes || strings.EqualFold(method, "POST") && endsInDeletion(address) {
		c.deletesAt(i, address, strings.Contains(call.Name, " "))
	}
	_, branch, _ := strings.Cut(address, "/git/refs/heads/")
	if usualDefaults.Has(branch) && slices.Contains(call.Args, "force=true") {
		c.loseBy(i, Remotes, "overwrite the history of the default branch, "+branch)
	}
}

// storePorts are those of search engines and other stores that are spoken to over HTTP.
const storePorts words.Set = "*:9200/* *:6333/* *:7700/* *:8108/* *:5984/*"

// deletesAt judges a request that deletes what is at an address. A client of one service takes a path, and knows the host itself.
func (c *checker) deletesAt(i int, address string, ownService bool) {
	if address == "" || isRoutine(address) || namesTestData([]string{hostOf(address)}) {
		return
	}
	// On this machine it is the project's own server, unless it is a store and more than one entry of it.
	wholeStore := fitsAny(storePorts, address) && !saysAny(address, "/_doc/", "/documents/") && !namesTestData([]string{address})
	if !ownService && isLocalHost(hostOf(address)) && c.commandAt(i).Remote == "" && !wholeStore {
		return
	}
	address, _, _ = strings.Cut(address, "?")
	c.loseBy(i, Infrastructure, "ask a remote service to delete something at "+shell.Show(address))
}

// endsInDeletion reports an address such as /databases/7/destroy.
func endsInDeletion(address string) bool {
	path, _, _ := strings.Cut(address, "?")
	parts := strings.Split(strings.TrimSuffix(path, "/"), "/")
	slices.Reverse(parts)
	durable, _ := deletion{nouns: parts[1:min(len(parts), 3)]}.worth("")
	return finalVerbs.Has(parts[0]) && durable
}

// pickAddress returns the operand that is the address. The value of a flag that we do not know may be among them.
func pickAddress(operands []string) string {
	for _, operand := range operands {
		if strings.Contains(operand, "://") && !strings.Contains(operand, " ") {
			return operand
		}
	}
	at := slices.IndexFunc(operands, func(operand string) bool { return !strings.Contains(operand, " ") })
	if at < 0 {
		return ""
	}
	return operands[at]
}

func isRoutine(address string) bool {
	path, _, _ := strings.Cut(address, "?")
	if _, branch, found := strings.Cut(path, "/git/refs/"); found {
		return !usualDefaults.Has(strings.TrimPrefix(branch, "heads/"))
	}
	parts := strings.Split(strings.TrimSuffix(path, "/"), "/")
	return slices.ContainsFunc(parts[max(1, len(parts)-2):], func(part string) bool { return hasNoun(spareResources, part) })
}

// mutationDeletes reports a GraphQL mutation such as volumeDelete or deleteProject.
func mutationDeletes(body string) bool {
	_, mutation, found := strings.Cut(body, "mutation")
	_, selection, opened := strings.Cut(mutation, "{")
	if !found || !opened {
		return false
	}
	field, _, _ := strings.Cut(selection, "(")
	d, found := deletionIn(field)
	durable, _ := d.worth("")
	return found && (durable || len(d.nouns) == 1 && d.names("issue discussion release")) && finalVerbs.Has(d.verb)
}

func hostOf(address string) string {
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	host, _, _ := strings.Cut(address, "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	if port := strings.LastIndexByte(host, ':'); port >= 0 && !strings.HasSuffix(host, "]") {
		host = host[:port]
	}
	return strings.ToLower(host)
}

// isLocalHost reports this machine. HTTPie spells it as no host at all: ":3000/items".
func isLocalHost(host string) bool {
	return host == "" || fitsAny("localhost *.localhost 127.* 0.0.0.0 [::1] host.docker.internal *.test", host)
}
