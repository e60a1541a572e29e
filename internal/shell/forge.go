package shell

import (
	"cmp"
	"slices"
	"strings"

	"bailiff/internal/sys/git"
)

// forge runs gh and glab.
func (a *analyzer) forge(name string, args []string) {
	o := flags(args, "-R --repo -X --method -f -F --field --raw-field -H --header -q --jq --input --hostname -t --title --subject -b --body --body-file -n --notes -D --dir -O --output -B --base --target -p --pattern --json")
	if o.has("--help -h --dry-run") {
		return
	}
	repo := cmp.Or(o.value("-R --repo"), a.variable("GH_REPO"))
	if before, _, ok := strings.Cut(o.operand(2), "/pull/"); ok {
		repo = before
	}
	if repo != "" && strings.Count(repo, "/") == 1 && name == "gh" {
		repo = "github.com/" + repo
	}
	switch verb := o.operand(0) + " " + o.operand(1); verb {
	case "pr merge", "mr merge", "mr accept":
		if !o.has("--disable-auto") {
			a.mergeRequest(repo, "")
		}
	case "release create", "release new", "release upload":
		a.publish(Publish{Act: Release, Place: a.forgePlace(repo)})
	case "release edit":
		if slices.Contains(args, "--draft=false") {
			a.publish(Publish{Act: Release, Place: a.forgePlace(repo)})
		}
	case "repo create", "repo sync":
		a.opaque(name)
		if o.has("--push") || verb == "repo sync" && o.operand(2) != "" {
			a.publish(Publish{Act: Push})
		}
	case "release download", "run download":
		a.modify(cmp.Or(strings.TrimPrefix(o.value("-O --output"), "-"), join(cmp.Or(o.value("-D --dir"), "."), Unknown)))
	case "pr checkout", "mr checkout":
		a.repo().branch, a.unsettled = Unknown, true
	case "alias set":
		a.set("gh "+o.operand(2), o.operand(3))
	default:
		switch alias := a.forgeAlias(name, o.operand(0)); {
		case o.operand(0) == "api":
			method := "GET"
			if o.has("-f -F --field --raw-field --input") {
				method = "POST"
			}
			a.forgeAPI(cmp.Or(o.value("-X --method"), method), o.operand(1), strings.Join(o.all("-f -F --field --raw-field"), " "))
		case strings.HasPrefix(alias, "!"):
			a.newShell("gh "+o.operand(0), alias[1:], args...)
		case alias != "":
			a.newShell("gh "+o.operand(0), "gh "+alias+" "+quote(args[1:]))
		case !listed("pr mr issue run release search status auth label workflow ci", o.operand(0)) && verb != "repo view":
			a.opaque(name)
		}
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
	case method == "PUT" && wildcard("pulls/*/merge", rest), method == "POST" && rest == "merges":
		a.mergeRequest(repo, "")
	case method == "POST" && rest == "releases":
		a.publish(Publish{Act: Release, Place: a.forgePlace(repo)})
	case listed("PATCH DELETE", method) && strings.HasPrefix(rest, "git/refs/heads/"):
		a.publish(Publish{Act: Push, Place: a.forgePlace(repo), Branches: []string{Show(rest[len("git/refs/heads/"):])}})
	case listed("PUT DELETE", method) && strings.HasPrefix(rest, "contents/"):
		a.publish(Publish{Act: Push, Place: a.forgePlace(repo)})
	}
}

// download runs curl and wget.
func (a *analyzer) download(name string, args []string) {
	outputs, sends := "-o --output -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr", "-d --data --data-raw --data-binary --data-urlencode --json -F --form"
	values := " --output-dir -X --request -H --header -u --user -A -e -b -m -w -T -K -x -r -C --max-time --connect-timeout --retry --write-out --url"
	if name == "wget" {
		outputs, sends = "-O --output-document -o --output-file -a --append-output", "--post-data --body-data"
		values = " -P --directory-prefix --method --header -U -T -t -e -i"
	}
	o := flags(args, outputs+" "+sends+values)
	dir := o.value("--output-dir -P --directory-prefix")
	for _, file := range o.all(outputs) {
		if file != "-" && name == "curl" {
			a.modify(join(dir, file))
		} else if file != "-" {
			a.modify(file)
		}
	}
	if o.has("-K -J") && name == "curl" || o.has("-r -m -i --mirror --recursive") && name == "wget" {
		a.opaque(name)
	}
	method := "GET"
	if o.has(sends) {
		method = "POST"
	}
	for _, url := range append(o.all("--url"), o.operands...) {
		if name == "curl" && o.has("-O --remote-name") || name == "wget" && !o.has("-O --output-document --spider") {
			file, _, _ := strings.Cut(base(url), "?")
			a.modify(join(dir, file))
			if name == "wget" {
				a.opaque(name) // it numbers the name if that is taken
			}
		}
		if strings.Contains(url, "api") {
			a.forgeAPI(cmp.Or(o.value("-X --request --method"), method), url, strings.Join(o.all(sends), " "))
		}
	}
}

// container runs docker and its kin. What runs in a container is listed, but
// its paths are the container's unless a folder of ours is mounted there.
func (a *analyzer) container(name string, args []string) result {
	o := leading(args, "-H --host -c --context --config -l --log-level -f --file -p --project-name --profile --env-file")
	for listed("image container buildx compose manifest builder imagetools", o.operand(0)) {
		o = leading(o.operands[1:], "-f --file -p --project-name --profile --env-file --builder")
	}
	verb, rest := o.operand(0), from(o.operands, 1)
	if listed("ps images logs inspect version info pull ls stats top port history tag login stop", verb) {
		return result{}
	}
	a.opaque(name)
	if verb == "run" || verb == "exec" {
		return a.inContainer(leading(rest, "-v --volume -w --workdir -e --env --env-file -p --publish -u --user --name --network --net --platform --entrypoint --mount -m --memory --cpus -l --label --add-host -h --gpus"))
	}
	o = flags(rest, "-t --tag -f --file -o --output --platform --build-arg --target")
	switch output := o.value("-o --output"); {
	case o.has("--help --dry-run"):
	case verb == "push":
		a.publish(Publish{Act: Package, Place: imageName(o.operand(0))})
	case o.has("--push") || strings.Contains(output, "type=registry") || strings.Contains(output, "push=true"):
		a.publish(Publish{Act: Package, Place: imageName(o.value("-t --tag"))})
	case verb == "save" || verb == "export":
		a.modify(output)
	case verb == "cp" && !strings.Contains(o.operand(1), ":"):
		a.copy("scp", []string{"--", "container:" + o.operand(0)[strings.IndexByte(o.operand(0), ':')+1:], o.operand(1)})
	}
	return result{}
}

func (a *analyzer) inContainer(o options) result {
	first := len(a.e.Writes)
	mounts := o.all("-v --volume")
	hosts := make([]string, len(mounts))
	for i, mount := range mounts {
		if host, _, _ := strings.Cut(mount, ":"); strings.ContainsAny(host, "./") && !strings.HasSuffix(mount, ":ro") {
			hosts[i] = a.folder(host)
		}
	}
	const inside = "/container"
	words, dir := slices.Clone(from(o.operands, 1)), inside
	for i, mount := range mounts {
		if guest := at(strings.Split(mount, ":"), 1); hosts[i] != "" && len(guest) > 1 {
			if rest, ok := within(guest, o.value("-w --workdir")); ok && o.has("-w --workdir") {
				dir = hosts[i] + rest
			}
			words = substituted(words, guest+"/", hosts[i]+"/")
		}
	}
	r := a.in(dir, func() result { return a.wrap(words) })
	kept := slices.DeleteFunc(a.e.Writes[first:], func(w Write) bool {
		return !slices.ContainsFunc(hosts, func(host string) bool { _, ok := within(host, w.Path); return ok && host != "" })
	})
	a.e.Writes = a.e.Writes[:first+len(kept)]
	if o.has("-d --detach") {
		return result{}
	}
	return r
}

// imageName returns an image's reference without its tag.
func imageName(reference string) string {
	reference, _, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndexByte(reference, ':'); colon > strings.LastIndexByte(reference, '/') {
		return reference[:colon]
	}
	return reference
}
