package git

import (
	"cmp"
	"strings"
)

// PushRemote returns the remote that a bare "git push" on branch goes to.
func (c Config) PushRemote(branch string) string {
	return cmp.Or(c.Get("branch."+branch+".pushremote"), c.Get("remote.pushdefault"), c.Get("branch."+branch+".remote"), "origin")
}

// Upstream returns the name, on its remote, of the branch that branch follows, or "".
func (c Config) Upstream(branch string) string {
	return strings.TrimPrefix(c.Get("branch."+branch+".merge"), "refs/heads/")
}

// Place returns the HOST/OWNER/REPO that a push to remote reaches. The remote
// is a name or an address; an unknown name gives "".
func (c Config) Place(remote string) string {
	url := cmp.Or(c.Get("remote."+remote+".pushurl"), c.Get("remote."+remote+".url"))
	if url == "" && strings.ContainsAny(remote, ":/") {
		url = remote
	}
	rewritten, longest := url, 0
	for _, s := range c {
		base, ok := strings.CutPrefix(s.Key, "url.")
		if ok && strings.HasSuffix(base, "insteadof") && len(s.Value) > longest && strings.HasPrefix(url, s.Value) {
			rewritten, longest = base[:max(strings.LastIndexByte(base, '.'), 0)]+url[len(s.Value):], len(s.Value)
		}
	}
	return Place(rewritten)
}

// Place returns a remote's address as HOST/OWNER/REPO, without its scheme,
// credentials, port and ".git". A local path stays a path.
func Place(url string) string {
	url = strings.TrimSuffix(strings.TrimRight(url, "/"), ".git")
	var host, path string
	if _, rest, ok := strings.Cut(url, "://"); ok {
		host, path, _ = strings.Cut(rest, "/")
	} else if colon := strings.IndexByte(url, ':'); colon > 1 && !strings.Contains(url[:colon], "/") {
		host, path = url[:colon], url[colon+1:]
	} else {
		return url
	}
	host, _, _ = strings.Cut(host[strings.LastIndexByte(host, '@')+1:], ":")
	return strings.ToLower(host) + "/" + strings.TrimPrefix(path, "/")
}

// Places returns where each of the repository's remotes is, as [Place] spells it.
func (r Repo) Places() (places []string) {
	for _, setting := range r.Config("") {
		if strings.HasPrefix(setting.Key, "remote.") && strings.HasSuffix(setting.Key, "url") {
			places = append(places, Place(setting.Value))
		}
	}
	return places
}
