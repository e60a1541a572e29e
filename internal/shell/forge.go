package shell

import (
	"cmp"
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/git"
)

// forge runs gh and glab.
func (a *analyzer) forge(c invocation) {
	if c.Has("--help -h --dry-run") {
		return
	}
	a.forgeSends(c)
	repo := a.namedRepo(c)
	switch verb := c.Operand(0) + " " + c.Operand(1); verb {
	case "pr merge", "mr merge", "mr accept":
		if !c.Has("--disable-auto") {
			a.mergeRequest(repo, "")
		}
	case "release create", "release new", "release upload", "release edit":
		if verb != "release edit" || slices.Contains(c.Args, "--draft=false") {
			a.publish(Publish{Act: Release, Place: a.forgePlace(repo)})
		}
	case "repo create", "repo sync":
		a.opaque(c.Name)
		if c.Has("--push") || verb == "repo sync" && c.Operand(2) != "" {
			a.publish(Publish{Act: Push})
		}
	case "release download", "run download":
		a.modify(cmp.Or(strings.TrimPrefix(c.Value("-O --output"), "-"), lex.Join(cmp.Or(c.Value("-D --dir"), "."), Unknown)))
	case "pr checkout", "mr checkout":
		a.repo().branch, a.unsettled = Unknown, true
	case "alias set":
		a.set("gh "+c.Operand(2), c.Operand(3))
	case "repo view":
	default:
		a.forgeCommand(c)
	}
}

// namedRepo returns the repository that a forge's command names, if it does.
func (a *analyzer) namedRepo(c invocation) string {
	repo := cmp.Or(c.Value("-R --repo"), a.variable("GH_REPO"))
	if before, _, isLink := strings.Cut(c.Operand(2), "/pull/"); isLink {
		repo = before
	}
	if strings.Count(repo, "/") == 1 && c.Name == "gh" {
		return "github.com/" + repo
	}
	return repo
}

// forgeSends follows the files that become a gist, an asset or the text of a comment. Storing a secret is using it.
func (a *analyzer) forgeSends(c invocation) {
	switch verb := c.Operand(0) + " " + c.Operand(1); {
	case c.Operand(0) == "secret":
		return
	case verb == "gist create" || verb == "snippet create":
		a.send(a.readingEach(c.Operands[2:]))
	case (verb == "release create" || verb == "release upload") && len(c.Operands) > 3:
		a.send(a.readingEach(c.Operands[3:]))
	case c.Operand(0) != "api" && c.Has("-F"):
		a.send(a.reading(c.Value("-F")))
	}
	a.send(a.quotedIn(c.All("-b --body -n --notes -f --raw-field")...).whole())
	for _, field := range c.All("-F --field") {
		a.sendBody(field)
	}
}

// forgeCommand runs a request to the API, an alias, or a command that publishes nothing.
func (a *analyzer) forgeCommand(c invocation) {
	const fields = "-f -F --field --raw-field"
	name := c.Operand(0)
	switch alias := a.forgeAlias(c.Name, name); {
	case name == "api":
		method := "GET"
		if c.Has(fields + " --input") {
			method = "POST"
		}
		a.forgeAPI(cmp.Or(c.Value("-X --method"), method), c.Operand(1), strings.Join(c.All(fields), " "))
	case strings.HasPrefix(alias, "!"):
		a.inTask("gh "+name, alias[1:], c.Args...)
	case alias != "":
		a.inTask("gh "+name, "gh "+alias+" "+lex.Quote(c.Args[1:]))
	case !listed("pr mr issue run release search status auth label workflow ci", name):
		a.opaque(c.Name)
	}
}

// forgeAlias returns what one of gh's aliases stands for.
func (a *analyzer) forgeAlias(program, name string) string {
	if program != "gh" || name == "" || listed("api pr issue run release repo search status auth label workflow", name) {
		return ""
	}
	_, aliases, _ := strings.Cut(a.content(a.tilde("~/.config/gh/config.yml")), "\naliases:")
	for line := range strings.Lines(aliases) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), name+":"); ok {
			return strings.Trim(value, ` '"`)
		}
	}
	return a.variable("gh " + name)
}

// forgePlace returns the repository that is named, or else the working folder's.
func (a *analyzer) forgePlace(named string) string {
	if named != "" {
		return git.Place(named)
	}
	r := a.repo()
	return r.config().Place(r.config().PushRemote(r.current()))
}

func (a *analyzer) mergeRequest(repo, base string) {
	p := Publish{Act: Merge, Place: a.forgePlace(repo)}
	if r := a.repo(); base == "" && r.found {
		base = r.DefaultBranch("origin")
	}
	if base != "" {
		p.Branches = []string{base}
	}
	a.publish(p)
}

// forgeAPI finds a merge, a release or a push in a request to GitHub's or GitLab's API.
func (a *analyzer) forgeAPI(method, url, body string) {
	url, _, _ = strings.Cut(url, "?")
	method = strings.ToUpper(method)
	if strings.HasSuffix(url, "graphql") && strings.Contains(body, "mutation") &&
		(strings.Contains(body, "mergePullRequest") || strings.Contains(body, "enablePullRequestAutoMerge")) {
		a.mergeRequest("", "")
	}
	if method == "PUT" && strings.Contains(url, "/merge_requests/") && strings.HasSuffix(url, "/merge") {
		a.mergeRequest("", "")
	}
	_, path, ok := strings.Cut("/"+url, "/repos/")
	parts := strings.SplitN(strings.Trim(path, "/"), "/", 3)
	if !ok || len(parts) < 3 {
		return
	}
	repo := "github.com/" + parts[0] + "/" + parts[1]
	if strings.ContainsAny(repo, "{:"+Unknown) {
		repo = ""
	}
	switch rest := parts[2]; {
	case method == "PUT" && lex.Match("pulls/*/merge", rest), method == "POST" && rest == "merges":
		a.mergeRequest(repo, "")
	case method == "POST" && rest == "releases":
		a.publish(Publish{Act: Release, Place: a.forgePlace(repo)})
	case listed("PATCH DELETE", method) && strings.HasPrefix(rest, "git/refs/heads/"):
		a.publish(Publish{Act: Push, Place: a.forgePlace(repo), Branches: []string{Show(rest[len("git/refs/heads/"):])}})
	case listed("PUT DELETE", method) && strings.HasPrefix(rest, "contents/"):
		a.publish(Publish{Act: Push, Place: a.forgePlace(repo)})
	}
}
