package shell

import (
	"cmp"
	"slices"
	"strings"

	"bailiff/internal/sys/git"
)

func (g gitCall) push(args []string) {
	o := flags(args, "-o --push-option --repo --receive-pack --exec")
	if o.has("-n --dry-run") && !o.has("--no-dry-run") {
		return
	}
	r, config := g.repo(), g.config()
	branch := r.current()
	remote := cmp.Or(o.operand(0), o.value("--repo"), config.PushRemote(branch))
	p := Publish{Act: Push, Place: config.Place(remote), Force: o.has("-f --force --force-with-lease -d --delete --mirror --prune")}
	specs := from(o.operands, 1)
	if len(specs) == 0 {
		specs = defaultRefspecs(o, config, remote, branch)
	}
	for i := 0; i < len(specs); i++ {
		spec, forced := strings.CutPrefix(specs[i], "+")
		source, dest, explicit := strings.Cut(spec, ":")
		p.Force = p.Force || forced || source == "" && dest != ""
		switch {
		case spec == "tag":
			i++
			continue
		case spec == ":":
			dest = "*"
		case explicit:
		case source == "HEAD" || source == "@":
			dest = branch
		case r.found && r.Resolve("refs/tags/"+source) != "" && r.Resolve("refs/heads/"+source) == "":
			continue
		default:
			dest = source
		}
		dest = strings.TrimPrefix(strings.TrimPrefix(dest, "refs/heads/"), "heads/")
		switch {
		case dest == "" || !Known(dest) || strings.HasPrefix(dest, "refs/"):
		case !strings.Contains(dest, "*"):
			p.Branches = append(p.Branches, dest)
		case r.found && g.spend(50*diskCost):
			p.Branches = append(p.Branches, slices.DeleteFunc(r.Branches(), func(name string) bool { return !wildcard(dest, name) })...)
		}
	}
	g.publish(p)
	g.hooks("pre-push")
}

// defaultRefspecs returns what a push that names no branch sends, as in git-push(1).
func defaultRefspecs(o options, config git.Config, remote, branch string) []string {
	configured, upstream := config.All("remote."+remote+".push"), config.Upstream(branch)
	switch mode := config.Get("push.default"); {
	case o.has("--all --branches --mirror"):
		return []string{":"}
	case o.has("--tags"):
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
