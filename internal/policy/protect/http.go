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
	if !deletes || address == "" || isRoutine(address) || namesTestData([]string{hostOf(address)}) {
		return
	}
	// A client of one service takes a path, and knows the host itself.
	ownService := strings.Contains(call.Name, " ")
	if !ownService && isLocalHost(hostOf(address)) && c.Effects.Commands[i].Remote == "" {
		return
	}
	address, _, _ = strings.Cut(address, "?")
	c.loseBy(i, Infrastructure, "ask a remote service to delete something at "+shell.Show(address))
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
	return found && durable && finalVerbs.Has(d.verb)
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
