package shell

import (
	"cmp"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/git"
)

func (g gitCall) push(o options) {
	if o.Has("-n --dry-run") && !o.Has("--no-dry-run") {
		return
	}
	config, branch := g.config(), g.repo().current()
	remote := cmp.Or(o.Operand(0), o.Value("--repo"), config.PushRemote(branch))
	mirror := o.Has("--mirror") || len(o.Operands) < 2 && config.Get("remote."+remote+".mirror") == "true"
	forced, deletes := mirror || o.Has("-f --force --force-with-lease"), o.Has("-d --delete")
	p := Publish{Act: Push, Place: config.Place(remote), Remote: remote, Mirror: mirror || o.Has("--prune")}
	p.Force = forced || deletes || p.Mirror
	specs := lex.From(o.Operands, 1)
	if len(specs) == 0 {
		specs = defaultRefspecs(o, config, remote, branch)
	}
	for i, spec := range specs {
		if spec == "tag" || lex.At(specs, i-1) == "tag" {
			continue
		}
		spec, plus := strings.CutPrefix(spec, "+")
		p.Force = p.Force || plus || len(spec) > 1 && spec[0] == ':'
		for _, update := range g.updates(spec, branch) {
			update.Force = forced || plus
			if deletes {
				update.Source = ""
			}
			p.Branches, p.Updates = append(p.Branches, update.Branch), append(p.Updates, update)
		}
	}
	g.publish(p)
	g.hooks("pre-push")
}

// updates returns the branches that one refspec changes, as far as they are known.
func (g gitCall) updates(spec, current string) []RefUpdate {
	r := g.repo()
	source, dest, explicit := strings.Cut(spec, ":")
	switch {
	case spec == ":":
		dest = "*"
	case explicit:
	case source == "HEAD" || source == "@":
		dest = current
	case r.found && r.Resolve("refs/tags/"+source) != "" && r.Resolve("refs/heads/"+source) == "":
		return nil
	default:
		dest = source
	}
	dest = strings.TrimPrefix(strings.TrimPrefix(dest, "refs/heads/"), "heads/")
	if dest == "" || !Known(dest) || strings.HasPrefix(dest, "refs/") {
		return nil
	}
	if !strings.Contains(dest, "*") {
		return []RefUpdate{{Source: source, Branch: dest}}
	}
	var all []RefUpdate
	if r.found && g.spend(50*diskCost) {
		for _, name := range r.Branches() {
			if lex.Match(dest, name) {
				all = append(all, RefUpdate{Source: name, Branch: name})
			}
		}
	}
	return all
}

// defaultRefspecs returns what a push that names no branch sends, as in git-push(1).
func defaultRefspecs(o options, config git.Config, remote, branch string) []string {
	configured, upstream := config.All("remote."+remote+".push"), config.Upstream(branch)
	switch mode := config.Get("push.default"); {
	case o.Has("--all --branches --mirror"):
		return []string{":"}
	case o.Has("--tags"):
		return nil
	case len(configured) > 0:
		return configured
	case mode == "matching":
		return []string{":"}
	case mode == "nothing":
		return nil
	case (mode == "upstream" || mode == "tracking") && upstream != "":
		return []string{"HEAD:" + upstream}
	}
	return []string{"HEAD"}
}
